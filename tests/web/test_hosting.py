"""The application within another one, and with clients that leave."""

import json
import re
import socket
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from fastapi import FastAPI
from fastapi.testclient import TestClient

from polyseme.web import Workspace, create_app, disconnects
from polyseme.web.routes import searching


def mounted(prefix):
    host = FastAPI()
    host.mount(prefix, create_app())
    return host


@contextmanager
def served(app):
    """The port. Leaving waits for the requests that still run."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_config=None))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            thread.join()


@pytest.mark.parametrize("prefix", ["/words", "/a", "/api", "/api/v1"])
def test_under_a_prefix_other_sites_reach_the_page_and_not_the_api(prefix):
    client = TestClient(mounted(prefix), base_url="http://localhost")
    foreign = {"sec-fetch-site": "cross-site"}
    assert client.get(f"{prefix}/api/about", headers=foreign).status_code == 403
    page = client.get(f"{prefix}/word", headers=foreign).text
    addresses = re.findall(r'(?:href|src)="(/[^"]*)"', page)
    assert {client.get(address).status_code for address in addresses} == {200}


def test_under_a_prefix_warnings_come_back():
    client = TestClient(mounted("/words"), base_url="http://localhost")
    for _ in range(2):
        answer = client.post("/words/api/similarity/batch", json={"pairs": [["dog", "qzx"]]})
        assert "qzx" in answer.json()["warnings"][0]


def test_under_a_prefix_the_page_works(browser):
    with served(mounted("/words")) as port, browser.new_page() as page:
        page.goto(f"http://127.0.0.1:{port}/words/")
        page.click("nav a[data-view=word]")
        page.fill("[name=word]", "heron")
        page.keyboard.press("Enter")
        page.wait_for_selector("text=wading bird", timeout=120_000)
        assert f":{port}/words/word?word=heron" in page.url


def test_a_client_that_leaves_stops_its_searches(folder, monkeypatch, caplog):
    started, searched = threading.Event(), []

    def slowly(index, query, **settings):
        started.set()
        searched.append(query)
        time.sleep(0.1)

    monkeypatch.setattr(searching, "_found", slowly)
    body = json.dumps({"queries": ["bank " * 1000] * 100})
    head = "POST /api/search/batch HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    app = create_app(Workspace(index=folder / "index"))
    with served(app) as port, socket.create_connection(("127.0.0.1", port)) as client:
        client.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        assert started.wait(60)
    assert len(searched) < 50 and "Exception" not in caplog.text


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("tag", {"text": "Dogs bark. " * 1000}),
        ("tag/batch", {"texts": ["Dogs bark."]}),
        ("define/batch", {"words": ["dog"]}),
        ("similarity/batch", {"pairs": [["dog", "cat"]]}),
        ("match/batch", {"pairs": [["dog", "cat"]]}),
    ],
)
def test_every_long_route_heeds_whether_its_client_is_there(route, body, monkeypatch):
    async def has_left(_):
        return True

    client = TestClient(create_app(), base_url="http://localhost")
    monkeypatch.setattr(disconnects, "_CHECK_SECONDS", 0)
    assert client.post(f"/api/{route}", json=body).status_code == 200
    monkeypatch.setattr(disconnects.Request, "is_disconnected", has_left)
    assert client.post(f"/api/{route}", json=body).status_code == 499
