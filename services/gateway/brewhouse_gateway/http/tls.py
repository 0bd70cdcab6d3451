"""The certificate of the public ports."""

import ssl

import grpc

from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.settings import SettingsError


def http_context(settings: GatewaySettings) -> ssl.SSLContext | None:
    """None without TLS."""
    certificate, key = settings.tls_cert_file, settings.tls_key_file
    if certificate is None or key is None:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        # The empty password keeps OpenSSL from asking for one at the terminal.
        context.load_cert_chain(certificate, key, password="")
    except OSError:
        raise SettingsError(
            "BREWHOUSE_TLS_CERT_FILE and BREWHOUSE_TLS_KEY_FILE must be a readable PEM "
            "certificate and its unencrypted key."
        ) from None
    return context


def grpc_credentials(settings: GatewaySettings) -> grpc.ServerCredentials | None:
    """None without TLS. It refuses files that neither port could use."""
    certificate, key = settings.tls_cert_file, settings.tls_key_file
    if certificate is None or key is None:
        return None
    http_context(settings)
    return grpc.ssl_server_credentials([(key.read_bytes(), certificate.read_bytes())])
