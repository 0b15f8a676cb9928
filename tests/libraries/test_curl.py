"""libcurl's URL API, against `urllib.parse`. Nothing here makes a connection."""

import gc
from urllib.parse import quote, urljoin, urlsplit

import pytest

import ferrule
from c_coverage import check_coverage
from ferrule.rules import Handle, Keeps, Length, Out, Raises, Variadic
from support import bind, check_stub, require_header

require_header("curl/curl.h", "libcurl4-openssl-dev")

URL = "https://ann:secret@example.test:8443/a/b/c.html?x=1&y=2#top"

RULES = [
    Handle("CURLU", destroy="curl_url_cleanup", create=["curl_url", "curl_url_dup"]),
    Handle("CURL", destroy="curl_easy_cleanup", create="curl_easy_init"),
    Handle("char", destroy="curl_free", create=["curl_url_get", "curl_easy_escape"]),
    Out("curl_url_get", "part"),
    Length("curl_easy_escape", "string", "length"),
    Raises(["curl_url_get", "curl_url_set"], message="curl_url_strerror"),
    Raises(["curl_easy_setopt", "curl_easy_getinfo"], message="curl_easy_strerror"),
    Variadic("curl_easy_setopt", ["long"]),
    Variadic("curl_easy_setopt", ["const char *"]),
    Variadic("curl_easy_setopt", ["CURLU *"], name="setopt_url"),
    Keeps("setopt_url", 2, by="curl"),
    Variadic("curl_easy_getinfo", ["const char **"]),
    Out("curl_easy_getinfo", 2),
]


@pytest.fixture(scope="module")
def raw():
    return ferrule.load("curl/curl.h", libraries=["curl"])


@pytest.fixture(scope="module")
def curl():
    return ferrule.load("curl/curl.h", name="curl_ruled", packages=["libcurl"], rules=RULES)


def parsed(curl, text):
    url = curl.curl_url()
    curl.curl_url_set(url, curl.CURLUPART_URL, text, 0)
    return url


def test_functions_are_bound(raw):
    check_coverage(raw, ["curl/curl.h"], ["curl"], at_least=70)


def test_stubs_are_strictly_typed(raw, curl):
    check_stub(raw)
    check_stub(curl)


def test_the_parts_of_a_url_with_no_rules(raw):
    url, expected = parsed(raw, URL), urlsplit(URL)
    for part, value in {
        raw.CURLUPART_SCHEME: expected.scheme,
        raw.CURLUPART_USER: expected.username,
        raw.CURLUPART_HOST: expected.hostname,
        raw.CURLUPART_PORT: str(expected.port),
        raw.CURLUPART_PATH: expected.path,
        raw.CURLUPART_QUERY: expected.query,
        raw.CURLUPART_FRAGMENT: expected.fragment,
    }.items():
        text = ferrule.BytePointer.from_address(0)
        assert raw.curl_url_get(url, part, text, 0) is raw.CURLUE_OK
        assert text.string() == value
        raw.curl_free(text)
    assert raw.curl_url_set(url, raw.CURLUPART_PORT, "99999", 0) is raw.CURLUE_BAD_PORT_NUMBER
    raw.curl_url_cleanup(url)


def test_constants_from_nested_macros(raw):
    assert raw.CURLOPT_URL == 10002
    assert raw.CURLAUTH_ANY == 2**64 - 1 - raw.CURLAUTH_DIGEST_IE
    assert raw.CURL_ZERO_TERMINATED == 2**64 - 1


def test_lists_and_arrays_that_end_in_null(raw):
    first = raw.curl_slist_append(raw.curl_slist_append(None, "A: 1"), "B: 2")
    assert (first.data.string(), first.next.data.string()) == ("A: 1", "B: 2")
    assert first.next.next is None
    raw.curl_slist_free_all(first)
    info, names = raw.curl_version_info(raw.CURLVERSION_NOW), []
    while name := info.protocols[len(names)]:
        names.append(name)
    assert "https" in names
    assert raw.curl_version().string().startswith(f"libcurl/{info.version}")


@pytest.mark.parametrize("relative", ["../d?q", "/root", "e/./f/../g", "//other.test/x"])
def test_relative_urls_with_rules(curl, relative):
    base = "https://example.test/a/b/c.html"
    with parsed(curl, base) as original, curl.curl_url_dup(original) as url:
        curl.curl_url_set(url, curl.CURLUPART_URL, relative, 0)
        assert curl.curl_url_get(url, curl.CURLUPART_URL, 0).string() == urljoin(base, relative)
        assert curl.curl_url_get(original, curl.CURLUPART_URL, 0).string() == base
    with pytest.raises(ReferenceError):
        curl.curl_url_dup(url)


def test_an_enum_result_raises(curl):
    with pytest.raises(ferrule.NativeError, match="Port number") as raised:
        parsed(curl, "https://example.test:port/")
    assert raised.value.code == curl.CURLUE_BAD_PORT_NUMBER


def test_escaping_counts_bytes_and_keeps_nuls(curl):
    with curl.curl_easy_init() as easy:
        for text in ("ü &/?", b"a\0b"):
            assert curl.curl_easy_escape(easy, text).string() == quote(text, safe="")


def test_variadic_options(curl):
    easy = curl.curl_easy_init()
    curl.curl_easy_setopt(easy, curl.CURLOPT_URL, URL)
    assert curl.curl_easy_getinfo(easy, curl.CURLINFO_EFFECTIVE_URL) == URL
    with pytest.raises(ferrule.NativeError) as raised:
        curl.curl_easy_setopt(easy, curl.CURLOPT_TIMEOUT, -1)
    assert raised.value.code == curl.CURLE_BAD_FUNCTION_ARGUMENT
    curl.setopt_url(easy, curl.CURLOPT_CURLU, parsed(curl, URL))
    gc.collect()
    curl.curl_easy_cleanup(easy)
    assert easy.closed


def test_a_module_that_inherits_takes_the_handles(curl):
    helpers = bind(
        """
        #include <curl/curl.h>
        static inline int has_port(CURLU *url) {
            char *port = 0;
            int found = curl_url_get(url, CURLUPART_PORT, &port, 0) == CURLUE_OK;
            curl_free(port);
            return found;
        }
        """,
        inherit=curl,
    )
    assert [helpers.has_port(parsed(curl, each)) for each in (URL, "http://a.test/")] == [1, 0]
    with pytest.raises(TypeError):
        helpers.has_port(None)
