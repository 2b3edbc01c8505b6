def test_keywords(api, client):
    found = api("keywords", {"text": "Interest rates rose.", "top": 1})
    assert (found["keywords"], found["meanings"]) == (["Interest rates"], ["interest_rate.n.01"])
    found = api("keywords", {"text": "Los precios de Madrid.", "language": "es"})
    assert "Madrid" in found["keywords"]
    assert api("keywords", {"text": ""})["keywords"] == []
    assert client.post("/api/keywords", json={"text": "a", "language": "xx"}).status_code == 422


def test_proofreading(api):
    (suspect,) = api("proofread", {"text": "It is much bigger then the old one."})["suspects"]
    assert (suspect["start"], suspect["suggestion"]) == (18, "than")


def test_dominance(api, client):
    texts = ["The bank lent money.", "The bank raised its interest rates."]
    first, *_ = api("dominance", {"word": "bank", "texts": texts})
    assert (first["synsets"], first["occurrences"]) == (
        ["depository_financial_institution.n.01"],
        2,
    )
    assert client.post("/api/dominance", json={"word": "dog", "texts": texts}).status_code == 404


def test_translation_needs_another_language(client):
    response = client.post("/api/translate", json={"text": "Hunde"})
    assert response.status_code == 422 and "does not translate into English" in response.text
