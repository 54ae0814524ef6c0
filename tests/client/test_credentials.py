"""Tokens and TLS, from both clients and the command line."""

import pytest

import apikin
from tests.certificates import make_certificates
from tests.daemons import running_daemon

TOKEN = "0123456789abcdef0123456789abcdef"


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture(scope="module")
def token_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("token") / "token"
    path.write_text(f"{TOKEN}\r\n", encoding="utf-8-sig")
    return str(path)


@pytest.fixture(scope="module")
def secured(sample_index, certificates, token_file):
    options = (*certificates.mutual_tls_options, "--token-file", token_file)
    with running_daemon(sample_index, *options) as daemon:
        yield daemon.address


@pytest.fixture
def tls(certificates):
    return {
        "tls_ca": certificates.ca,
        "tls_client_cert": certificates.client_cert,
        "tls_client_key": certificates.client_key,
    }


def test_every_kind_of_call_carries_the_credentials(connect, secured, tls):
    client = connect(secured, token=TOKEN, **tls)
    assert client.recommend("geocoder").results
    assert list(client.stream("geocoder"))
    assert next(client.recommend_many([{"ids": "geocoder"}])).results


def test_replicas_are_balanced_under_tls_with_a_token(connect, secured, absent, tls, monkeypatch):
    monkeypatch.setenv("APIKIN_TOKEN", TOKEN)
    assert connect([absent.replace("127.0.0.1", "localhost"), secured], **tls).info().generation


@pytest.mark.parametrize("token", [None, "wrong"])
def test_a_bad_token_is_explained(connect, secured, tls, token):
    with pytest.raises(apikin.Unauthenticated, match="APIKIN_TOKEN"):
        connect(secured, token=token, **tls).info()


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"tls_ca": None}, "not trusted"),
        ({"tls_server_name": "another"}, "another name"),
        ({"tls_client_cert": None, "tls_client_key": None}, "client certificate"),
        ({"tls_ca": None, "tls_client_cert": None, "tls_client_key": None}, "use --tls"),
    ],
)
def test_a_failed_handshake_is_explained(secured, tls, change, advice):
    client = apikin.Client(secured, token=TOKEN, **tls | change)
    with client, pytest.raises(apikin.Unavailable, match=advice):
        client.info()


def test_a_bad_file_is_named(tls, certificates, token_file):
    for change, cause in [
        ({"tls_ca": f"{token_file}.missing"}, "cannot read"),
        ({"tls_ca": token_file}, "no certificate"),
        ({"tls_client_key": None}, "give both"),
        ({"tls_client_key": certificates.server_key}, "its own unencrypted key"),
    ]:
        with pytest.raises(apikin.InvalidArgument, match=cause):
            apikin.Client(**tls | change)


def test_a_token_stays_on_this_machine_without_tls():
    """Making a client connects to nothing."""
    elsewhere = "127.0.0.1:1,replica.invalid:1"
    with pytest.raises(apikin.InvalidArgument, match="clear text"):
        apikin.Client(elsewhere, token=TOKEN)
    apikin.Client(elsewhere, token=TOKEN, insecure=True).close()
    apikin.Client(elsewhere, token=TOKEN, tls=True).close()
    apikin.Client("localhost:1,[::1]:1", token=TOKEN).close()


def test_a_malformed_token_is_not_repeated():
    with pytest.raises(apikin.InvalidArgument, match="ASCII") as raised:
        apikin.Client(token="secret\nword")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    "command", ["info", "recommend --id geocoder", "bench --duration 0.1 --warmup 0 --mode unary"]
)
def test_every_command_takes_credentials(cli, secured, tls, token_file, command):
    options = [f"--{name.replace('_', '-')}={path}" for name, path in tls.items()]
    arguments = (*command.split(), "--address", secured, *options)
    assert cli(*arguments, "--token-file", token_file).exit_code == 0
    assert "--token-file" in cli(*arguments).stderr
