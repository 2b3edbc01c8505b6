import bz2
import gzip
import lzma
import shutil
import zipfile

import pytest
import wn as peer
from hypothesis import given
from hypothesis import strategies as st

import polyseme as ps

DOCTYPE = '<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">'
PETS = """\
<LexicalEntry id="p-hound"><Lemma writtenForm="hound" partOfSpeech="n"/>
  <Sense id="p-hound-1" synset="p-dog"><Example>a baying hound</Example></Sense></LexicalEntry>
<LexicalEntry id="p-dog-n"><Lemma writtenForm="dog" partOfSpeech="n"/>
  <Sense id="p-dog-1" synset="p-dog"><Count>7</Count>
    <SenseRelation relType="derivation" target="p-dog__2.38.00.."/></Sense></LexicalEntry>
<LexicalEntry id="p-goose"><Lemma writtenForm="goose" partOfSpeech="n"/><Form writtenForm="geese"/>
  <Sense id="p-goose-1" synset="p-bird"/></LexicalEntry>
<LexicalEntry id="p-pet"><Lemma writtenForm="house pet" partOfSpeech="n"/>
  <Sense id="p-pet-1" synset="p-pets"/></LexicalEntry>
<LexicalEntry id="p-dog-v"><Lemma writtenForm="dog" partOfSpeech="v"/>
  <Sense id="p-dog__2.38.00.." synset="p-chase" subcat="f"/></LexicalEntry>
<Synset id="p-dog" ili="i46360" partOfSpeech="n" members="p-dog-1 p-hound-1">
  <Definition>it   barks &amp;
    bites</Definition><SynsetRelation relType="hypernym" target="p-pets"/></Synset>
<Synset id="p-bird" ili="in"><SynsetRelation relType="other" dc:type="foe" target="p-dog"/></Synset>
<Synset id="p-pets" ili="" partOfSpeech="n"/>
<Synset id="p-chase" ili="" partOfSpeech="v"/>
<SyntacticBehaviour id="f" subcategorizationFrame="Somebody ----s somebody"/>
"""
SPANISH = """\
</Lexicon><Lexicon id="s" language="es">
<LexicalEntry id="s-e"><Lemma writtenForm="perro" partOfSpeech="n"/>
  <Sense id="s-1" synset="s-dog"/></LexicalEntry>
<Synset id="s-dog" ili="i46360" partOfSpeech="n"/>
"""


def resource(body=PETS, doctype=DOCTYPE):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}\n<LexicalResource>\n'
        f'<Lexicon id="p" label="Pets" language="en-GB" version="2">\n{body}</Lexicon>\n'
        "</LexicalResource>\n"
    )


def contents(lexicon):
    return [
        (
            (synset.name, synset.ili, synset.lemmas, synset.definition, synset.examples),
            [(s.key, s.count, s.frames, s.forms, s.roots) for s in synset.senses],
            [[target.name for target in synset.related(name)] for name in lexicon.relations],
        )
        for synset in lexicon.all_synsets()
    ]


def test_everything_is_read(load, wn):
    pets = load("pets.xml", resource())
    dog, chase = pets.synsets("dogs")
    assert (pets.language, pets.about["label"]) == ("en", "Pets")
    assert (dog.lemmas, dog.definition, dog.count) == (["dog", "hound"], "it barks & bites", 7)
    assert dog.examples == ["a baying hound"]
    assert dog.derivationally_related_forms() == [chase]
    assert pets.synsets("house pets")[0].hyponyms() == [dog]
    assert chase.frames == ["Somebody ----s somebody"]
    (goose,) = pets.synsets("geese", "n")
    assert (goose.ili, goose.related("other_foe"), goose.counterpart()) == (None, [dog], None)
    assert dog.counterpart() == wn.synset("dog.n.01")
    assert chase.counterpart() == wn.synset("dog%2:38:00::")


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, bz2.compress])
def test_compressed(load, compress):
    assert len(load("pets.bin", compress(resource().encode()))) == 4
    with pytest.raises(ps.InputError, match="cut short"):
        load("pets.xml", compress(resource().encode())[:-20])


@pytest.mark.parametrize("kind", ["zip", "xztar"])
def test_in_an_archive(tmp_path, kind):
    (tmp_path / "in" / "pets").mkdir(parents=True)
    (tmp_path / "in/pets/pets.xml").write_text(resource())
    (tmp_path / "in/pets/README").write_text("Pets")
    pets = ps.Lexicon.load(shutil.make_archive(tmp_path / "pets", kind, tmp_path / "in"))
    assert (pets.name, len(pets)) == ("pets", 4)


def test_an_archive_is_not_followed_out_of_its_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("/no/pets.xml", "../up.xml", "__MACOSX/._pets.xml"):
            archive.writestr(name, resource())
    assert "dog" in ps.Lexicon.load(tmp_path / "a.zip")


def test_one_language_of_several_takes_princetons_relations(load):
    assert "perro" in load("both.xml", resource(PETS + SPANISH))
    spanish = load("both.xml", resource(PETS + SPANISH), language="es")
    assert "dog" not in spanish
    assert spanish.synsets("perros")[0].hypernyms()[0].name == "canine.n.02"
    with pytest.raises(ps.InputError, match="only in en, es"):
        load("both.xml", resource(PETS + SPANISH), language="fr")


def test_an_extension_adds_to_its_base(load):
    extension = """</Lexicon><LexiconExtension id="x" language="en"><Extends ref="p" version="2"/>
    <ExternalLexicalEntry id="p-hound"><Sense id="x-1" synset="p-chase"/></ExternalLexicalEntry>
    </LexiconExtension><Lexicon id="y" language="en">"""
    assert load("x.xml", resource(PETS + extension)).synset("p-chase").lemmas == ["dog", "hound"]


def extension(base, body, version="2"):
    head = f'<LexiconExtension id="x" language="en"><Extends ref="{base}" version="{version}"/>'
    return f"{head}{body}</LexiconExtension>"


MORE_PETS = """
<ExternalLexicalEntry id="p-dog-n"><Form writtenForm="doggies"/>
  <ExternalSense id="p-dog-1"><Count>2</Count><SenseRelation relType="also" target="p-goose-1"/>
  </ExternalSense><Sense id="x-dog-2" synset="x-prop"/></ExternalLexicalEntry>
<ExternalSynset id="p-pets"><Definition>kept at home</Definition></ExternalSynset>
<Synset id="x-prop" partOfSpeech="n"><SynsetRelation relType="hypernym" target="p-pets"/></Synset>
"""


@pytest.mark.parametrize("base", ["before", "after", "added"])
def test_an_extension_finds_its_base(load, written, base):
    more = extension("p", MORE_PETS)
    texts = {
        "before": resource().replace("</Lexicon>", f"</Lexicon>{more}"),
        "after": resource().replace("<Lexicon ", f"{more}<Lexicon "),
        "added": f"<LexicalResource>{more}</LexicalResource>",
    }
    if base == "added":
        with pytest.raises(ps.NotFoundError, match='extends the lexicon "p", version 2'):
            load("x.xml", texts[base])
        ps.add_lexicon(load("pets.xml", resource()), "ours")
    pets = load("x.xml", texts[base])
    dog, prop = pets.synsets("doggies")
    assert (dog.name, dog.count, dog.lemmas) == ("dog.n.01", 9, ["dog", "hound"])
    assert (prop.name, prop.hypernyms()[0].definition) == ("dog.n.02", "kept at home")
    assert dog.senses[0].also_sees() == pets.senses("geese")
    assert dog.derivationally_related_forms()[0].frames == ["Somebody ----s somebody"]


@pytest.mark.filterwarnings("ignore:.*restrain.v.01")
def test_an_extension_of_the_bundled_wordnet(load, wn):
    body = """<ExternalLexicalEntry id="omw-en-cat-n"><Form writtenForm="catz"/>
    </ExternalLexicalEntry>
    <LexicalEntry id="x-e"><Lemma writtenForm="floof" partOfSpeech="n"/>
      <Sense id="x-1" synset="omw-en-02121620-n"/><Sense id="x-2" synset="x-new"/></LexicalEntry>
    <Synset id="x-new" partOfSpeech="n">
      <SynsetRelation relType="hypernym" target="omw-en-02084071-n"/></Synset>"""
    both = load("x.xml", f"<LexicalResource>{extension('omw-en', body, '1.4')}</LexicalResource>")
    cat, new = both.synsets("floofs")
    assert (cat.name, cat.lemmas) == ("cat.n.01", ["cat", "true_cat", "floof"])
    assert (both.synsets("catz")[0], new.hypernyms()[0].name) == (cat, "dog.n.01")
    assert both.is_english_wordnet
    for word in ("geese", "earth", "better", "saw"):
        kept = [
            [(s.key, s.count, s.synset.lemmas, [a.key for a in s.antonyms()]) for s in senses]
            for senses in (both.senses(word), wn.senses(word))
        ]
        assert kept[0] == kept[1]


def test_lemmas_that_differ_in_case_survive_export(tmp_path):
    terms = ps.Lexicon.from_records([{"word": "Web", "synonyms": ["web", "net"]}])
    terms.export(tmp_path / "a.xml")
    (synset,) = ps.Lexicon.load(tmp_path / "a.xml").all_synsets()
    assert (synset.lemmas, len(synset.senses)) == (["Web", "web", "net"], 2)


def test_dangling_relations_and_cycles_are_survived_and_reported(load):
    links = '<SynsetRelation relType="hypernym" target="p-dog"/>'
    links += '<SynsetRelation relType="hypernym" target="p-lost"/>'
    body = PETS.replace('ili="" partOfSpeech="n"/>', f'ili="" partOfSpeech="n">{links}</Synset>')
    with pytest.warns(ps.PolysemeWarning) as caught:
        dog = load("pets.xml", resource(body)).synset("dog.n.01")
    dangling, cycle = (str(warning.message) for warning in caught)
    assert "p-pets to p-lost" in dangling
    assert "cycle" in cycle
    assert [synset.name for synset in dog.closure("hypernyms")] == ["house_pet.n.01"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</Count>", "</Cuont>", "line 8: the XML is broken"),
        ("<Count>7", "<Count>many", "line 8: a count"),
        (' synset="p-bird"', "", "line 11: .*'synset'"),
        ('<Synset id="p-pets"', '<Synset id="p-dog"', "line 20: .*twice"),
        ("&amp;", "&nbsp;", "line 17: .*entity"),
    ],
)
def test_a_broken_file_is_named_with_its_line(load, old, new, message):
    with pytest.raises(ps.InputError, match=rf"pets\.xml, {message}"):
        load("pets.xml", resource(PETS.replace(old, new)))


def test_entities_are_never_resolved(load, written):
    other = written("other.txt", "from another file")
    for value in (f'SYSTEM "{other.as_uri()}"', '"text"'):
        doctype = f"<!DOCTYPE LexicalResource [<!ENTITY e {value}>]>"
        with pytest.raises(ps.InputError, match='line 2: the XML entity "e" is never resolved'):
            load("pets.xml", resource(PETS.replace("&amp;", "&e;"), doctype))


def test_export_reads_back_and_wn_imports_it(load, tmp_path, monkeypatch):
    root = '<Form writtenForm="gs"><Tag category="form">root</Tag></Form>\n  <Sense id="p-goose-1"'
    pets = load("pets.xml", resource(PETS.replace('<Sense id="p-goose-1"', root)))
    assert pets.senses("goose")[0].roots == ["gs"]
    pets.export(tmp_path / "out.xml.gz")
    assert contents(ps.Lexicon.load(tmp_path / "out.xml.gz")) == contents(pets)

    monkeypatch.setattr(peer.config, "_data_directory", tmp_path)
    monkeypatch.setattr(peer.config, "_dbpath", tmp_path / "wn.db")
    peer.add(tmp_path / "out.xml.gz", progress_handler=None)
    (dog,) = peer.Wordnet("p:2").synsets("hound")
    assert (dog.lemmas(), dog.definition()) == (["dog", "hound"], "it barks & bites")
    assert dog.hypernyms()[0].lemmas() == ["house pet"]
    assert peer.Wordnet("p:2").words("geese")[0].lemma() == "goose"


TEXT = st.text("ab &<>\"'é中\\,|;=#@", min_size=1, max_size=8).filter(lambda s: s.strip("| "))


@pytest.mark.filterwarnings("ignore::polyseme.PolysemeWarning")
@pytest.mark.parametrize("suffix", [".xml", ".json", ".csv"])
@given(rows=st.lists(st.tuples(TEXT, TEXT, TEXT, TEXT), min_size=1, max_size=3))
def test_any_text_survives_export(tmp_path_factory, suffix, rows):
    lexicon = ps.Lexicon.from_records(
        {"word": word, "definition": definition, "examples": [example], "synonyms": [synonym]}
        for word, definition, example, synonym in rows
    )
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    lexicon.export(path)
    kept = [
        [(s.lemmas, s.definition, s.examples) for s in version.all_synsets()]
        for version in (lexicon, ps.Lexicon.load(path))
    ]
    assert kept[0] == kept[1]
