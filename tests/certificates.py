"""Throwaway certificates, made with the `openssl` command."""

import subprocess
from pathlib import Path
from typing import NamedTuple


class Certificates(NamedTuple):
    ca: Path
    server_cert: Path
    server_key: Path
    client_cert: Path
    client_key: Path

    @property
    def tls_options(self):
        """For `apikin serve`."""
        return ("--tls-cert", str(self.server_cert), "--tls-key", str(self.server_key))

    @property
    def mutual_tls_options(self):
        return (*self.tls_options, "--tls-client-ca", str(self.ca))


def make_certificates(folder):
    """A new authority, which signs a server's certificate for loopback, and a client's."""
    folder.mkdir(parents=True, exist_ok=True)
    ca, ca_key = _issue(folder, "ca", ["keyUsage=critical,keyCertSign"])
    signer = ("-CA", ca, "-CAkey", ca_key)
    leaf = "basicConstraints=critical,CA:FALSE"
    names = "subjectAltName=DNS:localhost,IP:127.0.0.1,IP:::1"
    server = _issue(folder, "server", [leaf, names, "extendedKeyUsage=serverAuth"], *signer)
    client = _issue(folder, "client", [leaf, "extendedKeyUsage=clientAuth"], *signer)
    return Certificates(ca, *server, *client)


def _issue(folder, name, extensions, *signer):
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-nodes", "-days", "2", "-subj", f"/CN={name}"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-out", certificate, "-keyout", key, *signer]
    for extension in extensions:
        command += ["-addext", extension]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key
