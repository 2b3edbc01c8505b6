"""A small file of each format that Polyseme parses itself, and a way to read and use it."""

import random
import re

import polyseme as ps
from polyseme.answering.template import Template
from polyseme.documents.queries import read_queries
from polyseme.evaluation.induction import read_problems
from polyseme.evaluation.search import read_judgements
from polyseme.evaluation.word_choice import read_questions
from polyseme.measures.pair_files import read_pairs, read_terms
from polyseme.tagging.examples import read_examples
from polyseme.tagging.tokenized import read_all_words, read_conllu, read_keys
from tests.lexicon.formats.test_lmf import resource
from tests.lexicon.formats.test_thesauri import MYTHES, ROGET


def lexicon(path):
    found = ps.Lexicon.load(path)
    return [synset.to_dict() for synset in found.all_synsets() if synset.lemmas]


def context(path):
    found = ps.Context.load(path)
    return list(found.objects), list(found.attributes), [part.tolist() for part in found.rows]


def documents(path):
    return [(found.text, found.fields) for found in ps.read_documents(path)]


def examples(path):
    return [example[:5] for example in read_examples(path)]


def tokenized(read):
    return lambda path: [(text.text, list(text.words())) for text in read(path)]


def fields(path):
    found = ps.Fields.load(path)
    return [(field.name, field.words) for field in found]


def template(path):
    return (words := Template(path)).word("wine", False), list(
        words.phrases(words.language.read(["red wine"]))
    )


SAMPLES = {
    "glossary.csv": (
        lexicon,
        "word,sense,pos,definition,examples,synonyms,category,broader\n"
        'café,shop,n,"a small, plain restaurant",at the café | a café crème,bistro,food,place\n'
        "place,place,n,a spot,,,,\nrun,,v,to move fast,run home,,sport,\n",
    ),
    "glossary.json": (
        lexicon,
        '[{"word": "café", "sense": "shop", "definition": "a bar", "examples": ["a café"]},\n'
        ' {"word": "bank", "senses": [{"definition": "a slope", "broader": "shop"}]}]\n',
    ),
    "lmf.xml": (lexicon, resource()),
    "roget.txt": (lexicon, ROGET),
    "mythes.dat": (lexicon, MYTHES.replace("ISO8859-1", "UTF-8")),
    "solr.txt": (lexicon, "# Seats\ncouch, sofa, canapé\nteh, hte => the\na\\,b, c\n"),
    "cedict.u8": (
        lexicon,
        "#! date=2020\n銀行 银行 [yin2 hang2] /bank/CL:家[jia1]/\n走 走 [zou3] /to walk (far)/\n",
    ),
    "dictionary.txt": (
        lexicon,
        "big 1. huge, enormous 2. grown up\nhuge (adj.)\n  1. big; naïve\nenormous: 1) huge\n",
    ),
    "thesaurus.csv": (
        lambda path: [(found.name, found.words) for found in ps.Thesaurus.load(path)],
        'category,words\nsky,"star, moon"\nfood,café\nfood,bread\n',
    ),
    "fields.csv": (
        fields,
        "Field,Word,Actor,Speed,Paragraphs\nfalling,drop,,normal,1\n"
        "falling,plummet,thing,fast,2\nwalking,flâner,human,slow,\n",
    ),
    "context.cxt": (context, "B\n\n2\n3\n\nfrog\nröe\nswims\nruns\nflies\nXX.\n.X.\n"),
    "context.dat": (context, "1 2 3\n2 4\n1 4\n"),
    "context.csv": (context, "animal,swims,runs\nfrog,x,x\nröe,,x\nfish,x,\n"),
    "text.conllu": (
        tokenized(read_conllu),
        "# newdoc\n1-2\tIt's\t_\t_\t_\t_\t_\t_\t_\t_\n1\tIt\tit\tPRON\t_\t_\t3\tnsubj\t_\t_\n"
        "2\t's\tbe\t_\tVBZ\t_\t3\tcop\t_\t_\n3\tcafés\tcafé\tNOUN\t_\t_\t0\troot\t_\tA=b\n\n",
    ),
    "text.data.xml": (
        tokenized(read_all_words),
        '<corpus><text id="d"><sentence id="d.s">\n<wf lemma="the" pos="DET">The</wf>\n'
        '<instance id="d.s.t" lemma="café" pos="NOUN">cafés</instance>\n'
        "</sentence></text></corpus>\n",
    ),
    "keys.txt": (read_keys, "d.s.t cafe%1:06:00::\nd.s.u bank%1:14:00:: bank%1:06:00::\n"),
    "pairs.csv": (
        lambda path: [pair[:3] for pair in read_pairs(path)],
        "word1,word2,pos,score\ndog,cat,n,7.25\ncafé,bar,n,6.5\nrun,walk,v,5.75\n",
    ),
    "pairs.txt": (
        lambda path: [pair[:3] for pair in read_pairs(path)],
        "dog-n cat-n 7.25\ncafé-n bar-n 6.5\nrun-v walk-v 5.75\n",
    ),
    "choices.txt": (lambda path: list(read_questions(path)), "taut:loose:tight:2\ncafé:bar:x:1\n"),
    "terms.csv": (read_terms, "term,note\ncafé,a\nred wine,b\n"),
    "queries.csv": (read_queries, "id,query\nq1,river bank\nq2,café prices\n"),
    "queries.txt": (read_queries, "<top>\n<num> Number: 7\n<title> café prices\n</top>\n"),
    "judgements.tsv": (read_judgements, "query-id\tcorpus-id\tscore\nq1\td1\t2\nq2\tdé\t0\n"),
    "judgements.txt": (read_judgements, "q1 0 d1 2\nq2 0 dé 0\nq2 0 d3 1\n"),
    "examples.csv": (
        examples,
        "word,sense,text,start,end\ncafé,shop,a café opened,2,6\nbank,river,the bank fell,,\n",
    ),
    "examples.jsonl": (
        examples,
        '{"word": "café", "sense": "shop", "text": "a café opened", "start": 2, "end": 6}\n'
        '{"word": "bank", "sense": "river", "text": "the bank fell"}\n',
    ),
    "examples.xml": (
        examples,
        '<corpus><lexelt item="bank-n"><instance id="1"><answer senseid="river"/>\n'
        "<context>the <head>bank</head> by the café</context></instance></lexelt></corpus>\n",
    ),
    "senses.csv": (read_problems, "word,text,sense\nbank,a bank café,x\nbank,the bank fell,y\n"),
    "template.toml": (
        template,
        'language = "en"\nthing = ["café", "red wine"]\nplace = "north, old town"\n'
        'implies = { pour = "red wine" }\n',
    ),
    "documents.csv": (documents, "id,text,place\n1,A café opened.,Graz\n2,It shut.,Linz\n"),
    "documents.jsonl": (documents, '{"id": 1, "text": "A café.", "tags": ["a"]}\n{"text": "B"}\n'),
}

_STRAYS = [
    *("", " ", "\n", "\r", "\t", "\0", "\x1f", "\x85", "\u2028", "\ufeff", "\u0301", "²", "٣", "İ"),
    *"\"',;|:#%_-./\\<>&=()[]{}",
    *("-1", "0", "9" * 20, "9" * 5000, "1e999", "nan", "null", "true", "[]", "{}", '""', "\\ud800"),
    *("[" * 2000, "a" * 70_000, "&x;"),
]


def mutated(text: str, draw: random.Random) -> bytes:
    """The text with a few of its tokens or lines lost, repeated or swapped for strange ones."""
    for _ in range(draw.randint(1, 3)):
        parts = re.findall(draw.choice([r"\w+|\W", r'"[^"]*"|\w+|\W', r".*\n|.+"]), text) or [""]
        place = draw.randrange(len(parts))
        stray = draw.choice(draw.choice([_STRAYS, _STRAYS, parts]))
        parts[place] = draw.choice([stray, stray, stray + parts[place], ""])
        text = "".join(parts)
    data = text.encode()
    cut = draw.randrange(len(data) + 1)
    return draw.choices([data, data[:cut], data[:cut] + b"\xff" + data[cut:]], [18, 1, 1])[0]
