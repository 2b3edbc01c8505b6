"""The files that the archived stores are made from. None of them is in an archive."""

import json
import random

GLOSSARY = [
    {"word": "animal", "sense": "animal", "pos": "n", "definition": "a living creature"},
    {"word": "crane", "sense": "bird", "pos": "n", "definition": "a bird", "broader": "animal"},
    {"word": "crane", "sense": "hoist", "pos": "n", "definition": "a machine that lifts"},
    {"word": "heron", "sense": "heron", "pos": "n", "definition": "a wader", "broader": "animal"},
]
EXAMPLES = [
    ("The crane flew to its nest.", "bird", "crane"),
    ("A crane spread its wings.", "bird", "crane"),
    ("The crane lifted a steel beam.", "hoist", "crane"),
    ("A crane lowered the container.", "hoist", "crane"),
]
GERMAN_EXAMPLES = [
    ("Die Bank zahlt Zinsen auf das Geld.", "08420278-n", "Bank"),
    ("Die Banken vergeben Kredite und nehmen Zinsen.", "08420278-n", "Banken"),
    ("Wir sitzen im Park auf einer Bank.", "02828884-n", "Bank"),
    ("Die Bänke im Park sind aus Holz.", "02828884-n", "Bänke"),
]
APPLES = [
    "The orchard grows apples, pears and plums.",
    "Press ripe apples and pears from the orchard for juice.",
    "Cider is the juice of sour apples from an orchard.",
    "Sweet apples and plums make good juice.",
    "Apple released a new laptop and its software.",
    "Microsoft and Apple sell software for computers.",
    "Apple computers run software on a faster processor.",
    "The laptop from Apple has a new processor.",
]


def _topics() -> str:
    """Enough paragraphs for a learned space, in which alone a topic's invented words are alike."""
    draw = random.Random(0)
    texts = (
        " ".join(f"t{n % 6}w{draw.randrange(24)}" for _ in range(6)) + " was here."
        for n in range(150)
    )
    return "".join(
        json.dumps({"id": f"t{n % 6}-{n}", "text": t}) + "\n" for n, t in enumerate(texts)
    )


ENGLISH = {
    "rows.csv": "id,title,text,year\n"
    "loan,Money,The bank raised its interest rates.,1960\n"
    "car,Parking,She parked her car in the garage.,1958\n"
    "blank,,,1958\n",
    "river.txt": "  A heron stood by the river.\n \n\nThe crane caught a fish. 😀\n",
    "family/letter.md": "# News\n\nMy mother-in-law had an X-ray in her T-shirt.\n",
    "tagged.jsonl": '{"id": 7, "text": "We ate ice cream.", "tags": ["food", "cold"], "n": 1.5}\n',
    "topics.jsonl": _topics(),
}
GERMAN = {
    "hunde.txt": "Die Hunde bellen vor den Häusern.\n\nEine Katze schläft.",
    "geld.csv": "id,text,ort\nzins,Die Bank erhöht die Zinsen.,Köln\n"
    "post,Die E-Mail kam aus der Hauptstraße.,Graz\n",
}
ARABIC = {"dog.txt": "ركض الكلب في الحديقة.", "book.txt": "قرأت الكُتُب في البيت."}
CHINESE = {"bank.txt": "银行提高了贷款利率。", "dog.txt": "我的狗在家里睡觉。"}

WORDS = {
    "en": ("dog", "animal"),
    "de": ("Hund", "Tier"),
    "ar": ("كلب", "حيوان"),
    "zh": ("狗", "动物"),
}
_OMW = {
    "de": "# Klein\tdeu\t-\tCC0\n"
    + "".join(
        f"{pair.replace(' ', chr(9) + 'deu:lemma' + chr(9))}\n"
        for pair in (
            *("02084071-n Hund", "02121620-n Katze", "00015388-n Tier", "03544360-n Haus"),
            *("08420278-n Bank", "02828884-n Bank", "13318584-n Zins", "01047745-v bellen"),
        )
    ),
    "ar": "# صغير\tarb\t-\tCC0\n02084071-n\tarb:lemma\tكَلْب\n00015388-n\tarb:lemma\tحيوان\n"
    "06410904-n\tarb:lemma\tكِتاب\n06410904-n\tarb:lemma:root\tكتب\n"
    "06410904-n\tarb:lemma:brokenplural\tكُتُب\n",
    "zh": "# 小\tcmn\t-\tCC0\n02084071-n\tcmn:lemma\t狗\n00015388-n\tcmn:lemma\t动物\n"
    "08420278-n\tcmn:lemma\t银行\n",
}
_LMF = """<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource><Lexicon id="p" label="Pets" language="{language}" version="1">
<LexicalEntry id="e1"><Lemma writtenForm="{0}" partOfSpeech="n"/>
  <Sense id="s1" synset="dog"><Count>7</Count></Sense></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="{1}" partOfSpeech="n"/>
  <Sense id="s2" synset="animal"/></LexicalEntry>
<Synset id="dog" ili="i46360" partOfSpeech="n"><Definition>it barks</Definition>
  <SynsetRelation relType="hypernym" target="animal"/></Synset>
<Synset id="animal" ili="i35563" partOfSpeech="n"/>
</Lexicon></LexicalResource>
"""


def lexicons() -> dict[str, tuple[str, dict[str, str]]]:
    """By "FORMAT-LANGUAGE": the path to give, and the files. Each has its language's `WORDS`."""
    single = {f"omw-{code}": (f"{code}.tab", text) for code, text in _OMW.items()}
    for code, (dog, animal) in WORDS.items():
        single |= {
            f"lmf-{code}": ("w.xml", _LMF.format(dog, animal, language=code)),
            f"glossary-{code}": (
                "g.csv",
                f"word,pos,definition,broader\n{dog},n,it barks,{animal}\n{animal},n,it lives,\n",
            ),
            f"solr-{code}": ("s.txt", f"{dog}, {animal}\nteh, hte => x-ray\n"),
            f"mythes-{code}": ("th.dat", f"UTF-8\n{dog}|1\n(noun)|{animal}|well-being\n"),
            f"dictionary-{code}": ("d.txt", f"{dog} 1. {animal} 2. one that follows you about\n"),
        }
    single["cedict-zh"] = ("c.u8", "狗 狗 [gou3] /dog/\n動物 动物 [dong4 wu4] /animal/\n")
    single["roget-en"] = (
        "r.txt",
        "CLASS I\nLIFE\n\nSECTION I.\nBEASTS\n\n1. Animal -- N. animal, beast; dog, hound.\n",
    )
    found = {name: (path, {path: text}) for name, (path, text) in single.items()}
    for code, pair in {"de": "deu-eng", "ar": "ara-eng", "en": "eng-deu"}.items():
        entry = f"{WORDS[code][0]} <n>\n{'Hund' if code == 'en' else 'dog'}\n"
        index = f"{WORDS[code][0]}\tA\t{chr(ord('A') + len(entry.encode()))}\n"
        files = {f"freedict-{pair}.dict": entry, f"freedict-{pair}.index": index}
        found[f"dictd-{code}"] = (f"freedict-{pair}.index", files)
    parts = ("noun", "verb", "adj", "adv")
    files = {f"{kind}.{part}": "" for kind in ("data", "index") for part in parts}
    found["wndb-en"] = (".", files | {"data.noun": "00000007 05 n 01 dog 0 000 | it barks\n"})
    return found
