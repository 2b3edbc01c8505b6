def test_keywords(api, client):
    found = api("keywords", {"text": "Interest rates rose.", "top": 1})
    assert (found["keywords"], found["meanings"]) == (["Interest rates"], ["interest_rate.n.01"])
    found = api("keywords", {"text": "Los precios de Madrid.", "language": "es"})
    assert "Madrid" in found["keywords"]
    assert api("keywords", {"text": ""})["keywords"] == []
    assert client.post("/api/keywords", json={"text": "a", "language": "xx"}).status_code == 422
