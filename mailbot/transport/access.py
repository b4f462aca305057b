"""What IMAP and SMTP share in getting at a server: TLS, the password, and plain words for what went wrong."""

import os
import re
import socket
import ssl
import subprocess

from mailbot.config import Imap, Server
from mailbot.transport.trouble import LoginRefused, ServerTrouble

TIMEOUT = 60.0  # seconds, for each step of a conversation and for the password command


def tls_context(server: Server) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=server.ca_file)
    except OSError:
        raise trouble(server, f"ca_file: {server.ca_file} cannot be read as PEM certificates.") from None


def password(server: Server) -> str:
    """The password or token, fetched afresh for each connection because tokens expire."""
    if server.password_command:
        secret, cure = _output(server, server.password_command), "password_command printed no password."
    else:
        secret = os.environ.get(server.password_env or "", "")
        cure = "The environment variable that password_env names is not set. Put the password in it."
        # People put the password itself in password_env, so only what looks like a variable is repeated.
        if re.fullmatch("[A-Z_]+", server.password_env or ""):
            cure = f"The environment variable {server.password_env} is not set. Put the password in it."
    # Password stores print notes below the first line.
    if first_line := re.split("[\r\n]", secret)[0]:
        return first_line
    raise trouble(server, cure)


def _output(server: Server, command: tuple[str, ...]) -> str:
    """What the command prints. Neither its arguments nor its complaints are repeated: they may hold secrets."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT, check=True)
        return done.stdout.decode(errors="replace")
    except OSError as error:
        failure = f"cannot be started ({error.strerror}). Give each word as an item of the list"
    except subprocess.TimeoutExpired:
        failure = f"did not finish in {TIMEOUT:g} seconds. It must not wait for a person"
    except subprocess.CalledProcessError as error:
        failure = f"exited with status {error.returncode}. Run it yourself to see why"
    raise trouble(server, f"password_command {failure}.")


def trouble(server: Server, words: str) -> ServerTrouble:
    return ServerTrouble(f"{'IMAP' if isinstance(server, Imap) else 'SMTP'} at {server.host}:{server.port}: {words}")


def refused_login(server: Server, reply: str, secret: str) -> LoginRefused:
    # Some servers repeat what they were sent, as it was typed or in base64.
    reply = re.sub(r"[A-Za-z0-9+/]{20,}=*", "...", reply.replace(secret, "..."))
    if server.auth == "xoauth2":
        cure = "Check user, and that the token is fresh and allows mail."
    else:
        cure = "Check user and the password. Most providers want an app password, not the one for their website."
    return LoginRefused(*trouble(server, f"The login as {server.user} was refused ({reply}). {cure}").args)


def explained(server: Server, error: Exception) -> ServerTrouble:
    """Say what a failure of the network or the protocol means to the owner."""
    # smtplib reports a timeout as a disconnection.
    match error.__context__ if isinstance(error.__context__, TimeoutError) else error:
        case ssl.SSLCertVerificationError(verify_message=reason):
            words = (
                f"Its certificate is not trusted ({reason}). "
                "Check that host is the name on the certificate. For a private authority, set ca_file."
            )
        case ssl.SSLError(reason="WRONG_VERSION_NUMBER" | "RECORD_LAYER_FAILURE"):
            words = 'This port does not start with TLS. Check port, or try security = "starttls".'
        case socket.gaierror():
            words = "The name cannot be found. Check host, and this machine's network."
        case ConnectionRefusedError():
            words = "Nothing is listening there. Check host and port, and that the server is running."
        case TimeoutError():
            words = f"No answer came in {TIMEOUT:g} seconds. Check that port and security match, and any firewall."
        case _:
            words = f"The conversation broke off ({str(error)[:200]}). If this lasts, check port and security."
    return trouble(server, words)
