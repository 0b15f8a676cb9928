"""OpenSSL's `ssl.h` and `evp.h` with no rules, against `hashlib`, `hmac` and `ssl`."""

import hashlib
import hmac
import ssl

import pytest

import ferrule
from c_coverage import check_coverage
from support import check_stub, require_header

require_header("openssl/ssl.h", "libssl-dev")

HEADERS = ["openssl/ssl.h", "openssl/evp.h"]
DATA = bytes(range(256)) * 40


@pytest.fixture(scope="module")
def lib():
    return ferrule.load(HEADERS, name="openssl", libraries=["ssl", "crypto"])


def test_functions_are_bound(lib):
    check_coverage(lib, HEADERS, ["ssl", "crypto"], at_least=3500)


def test_stub_is_strictly_typed(lib):
    check_stub(lib)


def test_constants(lib):
    assert lib.SSL_OP_NO_TLSv1_3 == ssl.OP_NO_TLSv1_3
    assert ssl.TLSVersion.TLSv1_2 == lib.TLS1_2_VERSION
    assert lib.OPENSSL_version_major() == lib.OPENSSL_VERSION_NUMBER >> 28


@pytest.mark.parametrize("name", ["sha1", "sha256", "sha512", "sha3-256", "blake2b512"])
def test_streamed_digests(lib, name):
    context = lib.EVP_MD_CTX_new()
    assert lib.EVP_DigestInit_ex(context, lib.EVP_get_digestbyname(name), None) == 1
    for start in range(0, len(DATA), 1000):
        piece = memoryview(DATA)[start : start + 1000]
        lib.EVP_DigestUpdate(context, piece, len(piece))
    digest, length = bytearray(lib.EVP_MAX_MD_SIZE), ferrule.UIntPointer(1)
    assert lib.EVP_DigestFinal_ex(context, digest, length) == 1
    lib.EVP_MD_CTX_free(context)
    python_name = name.replace("-", "_").replace("2b512", "2b")
    assert digest[: length[0]] == hashlib.new(python_name, DATA).digest()


def test_keyed_digests(lib):
    out = bytearray(32)
    lib.HMAC(lib.EVP_sha256(), b"key", 3, DATA, len(DATA), out, None)
    assert out == hmac.digest(b"key", DATA, "sha256")
    assert lib.PKCS5_PBKDF2_HMAC("pässword", -1, b"salt", 4, 50, lib.EVP_sha1(), 32, out) == 1
    assert out == hashlib.pbkdf2_hmac("sha1", "pässword".encode(), b"salt", 50, 32)


def test_macros_that_alias_or_call_a_function(lib):
    assert lib.EVP_MD_size(lib.EVP_sha384()) == hashlib.sha384().digest_size
    context = lib.EVP_MD_CTX_create()
    assert isinstance(context, lib.EVP_MD_CTX)
    lib.EVP_MD_CTX_destroy(context)


def test_big_numbers(lib):
    values, numbers = (3**200, 65537, 2**521 - 1), [lib.BIGNUM() for _ in range(3)]
    for number, value in zip(numbers, values, strict=True):
        assert lib.BN_dec2bn(number, str(value)) == len(str(value))
    result, context = lib.BN_new(), lib.BN_CTX_new()
    assert lib.BN_mod_exp(result, *numbers, context) == 1
    text = lib.BN_bn2dec(result)
    assert int(text.string()) == pow(*values)
    lib.CRYPTO_free(text, None, 0)
    for number in (result, *numbers):
        lib.BN_free(number)
    lib.BN_CTX_free(context)


def test_a_client_hello_in_memory_is_read_by_pythons_server(lib):
    context = lib.SSL_CTX_new(lib.TLS_client_method())
    assert lib.SSL_CTX_set_min_proto_version(context, lib.TLS1_2_VERSION) == 1
    client, wire = lib.SSL_new(context), lib.BIO_new(lib.BIO_s_mem())
    lib.SSL_set_bio(client, lib.BIO_new(lib.BIO_s_mem()), wire)
    assert lib.SSL_set_tlsext_host_name(client, ferrule.BytePointer("ferrule.test")) == 1
    assert lib.SSL_get_error(client, lib.SSL_connect(client)) == lib.SSL_ERROR_WANT_READ
    hello = bytearray(lib.BIO_ctrl_pending(wire))
    assert lib.BIO_read(wire, hello, len(hello)) == len(hello)
    lib.SSL_free(client)
    lib.SSL_CTX_free(context)

    names, server, incoming = [], ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.MemoryBIO()
    server.sni_callback = lambda connection, name, context: names.append(name)
    incoming.write(hello)
    with pytest.raises(ssl.SSLError):  # It has no certificate to go on with.
        server.wrap_bio(incoming, ssl.MemoryBIO(), server_side=True).do_handshake()
    assert names == ["ferrule.test"]
