"""libjpeg and Lua, whose errors are a longjmp, and libxml2, whose errors are a printf."""

import signal

import pytest

import ferrule
from ferrule import memory
from ferrule.rules import Formatted, NoReturn
from support import require_header, run_python


def test_libjpeg_raises_with_its_own_text_again_and_again():
    require_header("jpeglib.h", "libjpeg-dev")
    jpeg = ferrule.load(
        ["stdio.h", "jpeglib.h"],
        name="jpeg_errors",
        libraries=["jpeg"],
        only=["jpeg_*", "JPEG_*", "JMSG_*"],
        rules=[NoReturn("jpeg_error_mgr::error_exit")],
    )

    def fail(info):
        text = bytearray(jpeg.JMSG_LENGTH_MAX)
        info.err.format_message(info, text)
        raise ValueError(text.partition(b"\0")[0].decode())

    def read(data):
        with jpeg.jpeg_error_mgr() as errors, jpeg.jpeg_decompress_struct() as info:
            info.err = jpeg.jpeg_std_error(errors)
            errors.error_exit = fail
            jpeg.jpeg_CreateDecompress(info, jpeg.JPEG_LIB_VERSION, ferrule.sizeof(info))
            try:
                jpeg.jpeg_mem_src(info, data, len(data))
                jpeg.jpeg_read_header(info, 1)
            finally:
                jpeg.jpeg_destroy_decompress(info)

    before = memory.total_count()
    for _ in range(1000):
        with pytest.raises(ValueError, match="Not a JPEG file: starts with 0x47 0x49"):
            read(b"GIF89a")
    assert memory.total_count() <= before


def test_libxml2_logs_finished_text():
    require_header("libxml2/libxml/parser.h", "libxml2-dev")
    xml = ferrule.load(
        ["libxml/parser.h", "libxml/xmlerror.h"],
        name="xml_log",
        libraries=["xml2"],
        include_dirs=["/usr/include/libxml2"],
        only=["xmlSetGenericErrorFunc", "xmlReadMemory"],
        rules=[Formatted("xmlGenericErrorFunc")],
    )
    parts = []
    with ferrule.Callback(lambda context, text: parts.append(text)) as log:
        xml.xmlSetGenericErrorFunc(None, log)
        assert xml.xmlReadMemory("<a><b></a>", 10, "page.xml", None, 0) is None
        xml.xmlSetGenericErrorFunc(None, None)
    assert "page.xml:1: parser error : Opening and ending tag mismatch: b" in "".join(parts)


@pytest.mark.unsanitized  # The sanitizer may move locals off the stack.
def test_a_lua_error_may_not_cross_python():
    require_header("lua5.4/lua.h", "liblua5.4-dev")
    code = """
        import ferrule
        lua = ferrule.load(["lua5.4/lua.h", "lua5.4/lauxlib.h"], libraries=["lua5.4"], name="lua")
        state = lua.luaL_newstate()
        def protected(state):
            lua.luaL_loadstring(state, "missing()")
            print(lua.lua_pcallk(state, 0, 0, 0, 0, None) == lua.LUA_ERRRUN, flush=True)
            return 0
        def careless(state):
            return lua.luaL_checkinteger(state, 1)
        for function in (protected, careless):
            lua.lua_pushcclosure(state, function, 0)
            print(lua.lua_pcallk(state, 0, 0, 0, 0, None), flush=True)
    """
    result = run_python(code, check=False)
    assert (result.returncode, result.stdout.split()) == (-signal.SIGABRT, ["True", "0"])
    assert "with longjmp" in result.stderr and "in careless" in result.stderr
