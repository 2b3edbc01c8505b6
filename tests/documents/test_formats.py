"""Mail, subtitles, slides, OpenDocument and books."""

import gzip
import mailbox
import zipfile
from email.message import EmailMessage

import pptx
import pytest

import polyseme as ps
from polyseme.documents import read_documents

TEXT = "The café’s terrace looks over the harbour, " * 3 + "and shuts at six."


def read(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_documents(path))


def packed(path, parts):
    with zipfile.ZipFile(path, "w") as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return path


def message(text=TEXT, **how):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = "Grüße", "Zoë <zoe@example.org>"
    mail.set_content(text, **how)
    return mail


@pytest.mark.parametrize("name", ["a.eml", "1600000000.M1.host,S=9"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_mail_is_decoded(tmp_path, name, transfer, charset):
    [document] = read(tmp_path / name, bytes(message(cte=transfer, charset=charset)))
    assert document.text == TEXT
    assert document.fields == {"title": "Grüße", "from": "Zoë <zoe@example.org>"}


@pytest.mark.parametrize("header", ["", "Content-Type: text/plain; charset=unknown-8bit\n"])
def test_mail_need_not_name_its_charset(tmp_path, header):
    assert read(tmp_path / "a.eml", f"Subject: x\n{header}\n{TEXT}")[0].text == TEXT


def test_mail_gives_each_part_that_is_shown_once(tmp_path):
    page = f"<style>p{{}}</style><p>{TEXT}</p>"
    assert read(tmp_path / "a.eml", bytes(message(page, subtype="html")))[0].text == TEXT
    mail = message("View this in a browser.")
    mail.add_alternative(page, subtype="html")
    mail.add_attachment(b"\xff\xd8", "image", "jpeg", filename="view.jpg")
    mail.add_attachment(message("Sent on."))
    [document] = read(tmp_path / "a.eml", bytes(mail))
    assert (document.text, document.fields["attachments"]) == (f"{TEXT}\n\nSent on.", ["view.jpg"])


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("name", ["a.mbox", "Inbox", "2020-May.txt.gz"])
def test_each_message_of_an_mbox_is_a_document(tmp_path, name, end):
    box, texts = mailbox.mbox(tmp_path / "box"), ["Hello.\n\nFrom now on we row.", TEXT]
    for text in texts:
        box.add(message(text))
    box.close()
    data = (tmp_path / "box").read_bytes().replace(b"\n", end)
    found = read(tmp_path / name, gzip.compress(data) if name.endswith("gz") else data)
    assert [document.text for document in found] == texts
    assert found[0].id == f"{tmp_path / name}:1" != found[1].id


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.srt",
            "\ufeff1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>Salt & oil,</i>\r\n\r\n"
            "2\r\n00:00:03,000 --> 00:00:04,000 X1:1\r\nif 1 < 2, in\r\n1984\r\n\r\n",
        ),
        (
            "a.vtt",
            "WEBVTT\n\nSTYLE\n::cue {color: red}\n\nintro\n00:01.000 --> 00:02.000 line:0\n"
            "<v Ann>Salt &amp; <00:01.500><c.a>oil,</c>\n\nNOTE unseen\n\n"
            "00:03.000 --> 00:04.000\nSalt &amp; oil,\nif 1 &lt; 2, in\n1984",
        ),
    ],
)
def test_subtitles_give_their_words(tmp_path, name, content):
    assert read(tmp_path / name, content)[0].text == "Salt & oil,\nif 1 < 2, in\n1984"


def test_slides_come_as_they_are_shown(tmp_path):
    deck = pptx.Presentation()
    deck.core_properties.title = "Harbours"
    second, first = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, second.shapes.title.text = "First", "Second"
    first.notes_slide.notes_text_frame.text = "A note"
    second.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "In a cell"
    deck.slides._sldIdLst.append(deck.slides._sldIdLst[0])
    deck.save(tmp_path / "a.pptx")
    [document] = read_documents(tmp_path)
    assert document.text == "First\n\nA note\n\nSecond\n\nIn a cell"
    assert document.fields == {"title": "Harbours"}


def test_opendocument_gives_what_is_shown(tmp_path):
    content = (
        '<o:c xmlns:o="o" xmlns:t="t"><o:body><t:tracked-changes><t:p>Gone</t:p>'
        "</t:tracked-changes><t:h>Title</t:h><t:p>A<t:s/><t:span>ste</t:span>ep<t:note>"
        "<t:note-citation>1</t:note-citation><t:note-body><t:p>A note</t:p></t:note-body></t:note>"
        "<o:annotation><t:p>Why?</t:p></o:annotation> bank</t:p></o:body></o:c>"
    )
    [document] = read_documents(packed(tmp_path / "a.odt", {"content.xml": content}))
    assert document.text == "Title\n\nA steep bank\n\nA note"


def test_a_book_follows_its_spine(tmp_path):
    parts = {
        "META-INF/container.xml": '<c><rootfile full-path="b/book.opf"/></c>',
        "b/book.opf": '<p><title>Tides</title><item id="x" href="a%201.xhtml"/>'
        '<item id="y" href="../z.xhtml"/><itemref idref="y"/><itemref idref="x"/></p>',
        "b/a 1.xhtml": "<html><head><title/></head><body><p>Café two</p></body></html>",
        "z.xhtml": '<?xml version="1.0"?><html><body><script src="s"/><p>One</p></body></html>',
    }
    [document] = read_documents(packed(tmp_path / "a.epub", parts))
    assert (document.text, document.fields) == ("One\n\nCafé two", {"title": "Tides"})
    parts["META-INF/encryption.xml"] = '<e><CipherReference URI="z.xhtml"/></e>'
    with pytest.raises(ps.InputError, match="DRM"):
        list(read_documents(packed(tmp_path / "a.epub", parts)))
