"""The queue in front of the routes, on a real server: it is bounded, and abandoned requests leave it."""

import socket
import threading
from contextlib import ExitStack

import httpx
import pytest
import uvicorn
from harvest_api import gate
from harvest_api.app import create_app

from benchmarks.servers import HOST, free_ports, wait_until

WORKING, WAITING = 2, 3


class Served:
    """The service, with a route that works until it is told to finish."""

    def __init__(self, app, port):
        self.port, self.begun, self.finish = port, [], threading.Event()
        self.client = httpx.Client(base_url=f"http://{HOST}:{port}", trust_env=False, timeout=20)

        @app.post("/work")
        def work(n: int):
            self.begun.append(n)
            self.finish.wait(30)

    def submit(self, n):
        connection = socket.create_connection((HOST, self.port), 20)
        connection.sendall(f"POST /work?n={n} HTTP/1.1\r\nhost: x\r\ncontent-length: 2\r\n\r\n{{}}".encode())
        self.client.get("/live")  # by its reply, the server has seen this request
        return connection


@pytest.fixture
def served(demo_kb, monkeypatch):
    monkeypatch.setattr(gate, "SUBMISSIONS", (WORKING, WAITING))
    app, (port,) = create_app(str(demo_kb)), free_ports(1)
    served, server = Served(app, port), uvicorn.Server(uvicorn.Config(app, HOST, port, log_config=None))
    thread = threading.Thread(target=server.run)
    thread.start()
    wait_until(lambda: server.started)
    yield served
    served.finish.set()
    served.client.close()
    server.should_exit = True
    thread.join()


def test_past_the_queue_comes_503_while_questions_are_still_answered(served):
    with ExitStack() as stack:
        accepted = [stack.enter_context(served.submit(n)) for n in range(WORKING + WAITING)]
        refusal = served.client.post("/work?n=9")
        assert (refusal.status_code, refusal.headers["retry-after"]) == (503, "2")
        assert served.client.get("/ask", params={"q": "Who is Ada Lovelace?"}).json()["answers"]
        served.finish.set()
        assert all(b" 200 " in connection.recv(100) for connection in accepted)
    assert sorted(served.begun) == list(range(WORKING + WAITING))


def test_requests_whose_clients_hung_up_are_never_begun_and_leave_their_room(served):
    with served.submit(0), served.submit(1):
        for n in range(100, 140):
            served.submit(n).close()
        wait_until(lambda: 'status="499"} 40.0' in served.client.get("/metrics").text, 20)
        with served.submit(2) as patient:
            served.finish.set()
            assert b" 200 " in patient.recv(100)
    assert sorted(served.begun) == [0, 1, 2]


def test_a_client_that_never_finishes_its_request_holds_no_place(served):
    served.finish.set()
    with ExitStack() as stack:
        for _ in range(WORKING + WAITING + 1):
            slow = stack.enter_context(socket.create_connection((HOST, served.port)))
            slow.sendall(b"POST /ask HTTP/1.1\r\nhost: x\r\ncontent-length: 50\r\n\r\n{")
        assert served.client.post("/work?n=0").status_code == 200
