"""Self-signed certificates, for TLS on loopback."""

import subprocess
from pathlib import Path

from tests.support import needs


def self_signed(name, subject="IP:127.0.0.1"):
    """The paths of a certificate and its key, in the current folder."""
    certificate, key = Path(f"{name}.pem").absolute(), Path(f"{name}.key").absolute()
    kind = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2"]
    names = ["-subj", f"/CN={name}", "-addext", f"subjectAltName={subject}"]
    command = [needs.program("openssl"), "req", "-x509", *kind, *names, "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key
