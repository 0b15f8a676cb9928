"""examples/ffmpeg.py: a video is written and read with rules alone."""

import numpy as np
import pytest

from ferrule import NULL, NativeError
from support import assert_no_leak, check_stub, example, require_header

require_header("libavformat/avformat.h", "libavformat-dev")
require_header("libswscale/swscale.h", "libswscale-dev")

FADE = [np.full((16, 24, 3), (60 * step, 100, 200), np.uint8) for step in range(3)]


@pytest.fixture(scope="module")
def e():
    return example("ffmpeg")


@pytest.fixture(scope="module")
def video(e, tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "a fadé.mp4"
    e.encode(str(path), FADE, {"g": "2", "qmax": "3"}, {"title": "Café"})
    return path


def test_frames_and_metadata_come_back(e, video):
    frames = list(e.decode(str(video)))
    assert np.abs(np.array(frames, int) - np.array(FADE, int)).max() <= 4
    assert e.read_metadata(str(video))["title"] == "Café"


def test_a_truncated_file_raises_with_ffmpegs_text(e, video, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(video.read_bytes()[:64])
    with pytest.raises(NativeError, match="Invalid data found when processing input"):
        list(e.decode(str(tmp_path / "cut.mp4")))


def closed(value):
    value.close()
    return value


def stream_of_closed_file(e, path):
    with e.av.avformat_open_input(path, NULL, NULL) as source:
        stream = source.streams[0]
    return stream.index


def data_of_dropped_packet(e, path):
    source, packet = e.av.avformat_open_input(path, NULL, NULL), e.av.av_packet_alloc()
    e.av.av_read_frame(source, packet)
    data = packet.data
    e.av.av_packet_unref(packet)
    return data[0]


def writer(e):
    return e.av.avformat_alloc_output_context2(NULL, "mp4", NULL)


def trailer_before_header(e, path):
    with e.av.avio_open(path + ".part", e.av.AVIO_FLAG_WRITE) as file, writer(e) as output:
        output.pb = file
        e.av.av_write_trailer(output)


def encode_frame(e, width, pixel_format):
    encoder = e.av.avcodec_alloc_context3(e.av.avcodec_find_encoder_by_name("mpeg4"))
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = 32, 32, e.YUV, (1, 25)
    e.av.avcodec_open2(encoder, NULL, e.to_dictionary({}))
    e.av.avcodec_send_frame(encoder, e.new_frame(width, 32, pixel_format))


@pytest.mark.parametrize(
    ("error", "mistake"),
    [
        (FileNotFoundError, lambda e, path: e.read_metadata(path + ".absent")),
        (ValueError, lambda e, path: e.encode(path + ".mp4", FADE, {"no_such_option": "1"}, {})),
        (NativeError, lambda e, path: e.encode(path + ".mp4", FADE, {"g": "often"}, {})),
        (NativeError, lambda e, path: e.av.avcodec_find_encoder_by_name("no such codec")),
        (ReferenceError, stream_of_closed_file),
        (ReferenceError, data_of_dropped_packet),
        (
            ReferenceError,
            lambda e, path: e.av.av_frame_get_buffer(closed(e.av.av_frame_alloc()), 0),
        ),
        (IndexError, lambda e, path: e.av.avformat_open_input(path, NULL, NULL).streams[1]),
        (AttributeError, lambda e, path: setattr(writer(e), "nb_streams", 5)),
        (ValueError, lambda e, path: e.av.avformat_write_header(writer(e), NULL)),
        (ValueError, lambda e, path: e.av.av_read_frame(writer(e), e.av.av_packet_alloc())),
        (ValueError, trailer_before_header),
        (ValueError, lambda e, path: encode_frame(e, 32, e.RGB)),
        (ValueError, lambda e, path: encode_frame(e, 8, e.YUV)),
        (TypeError, lambda e, path: e.av.AVFrame()),
        (TypeError, lambda e, path: e.av.av_frame_get_buffer(None, 0)),
        (IndexError, lambda e, path: e.new_frame(8, 8, e.RGB).data[0][10**9]),
    ],
)
def test_a_mistake_raises(e, video, error, mistake):
    with pytest.raises(error):
        mistake(e, str(video))


def test_a_thousand_jobs_leak_nothing(e, tmp_path):
    def job():
        e.encode(path := str(tmp_path / "again.mp4"), FADE, {"g": "2"}, {"title": "x" * 9000})
        assert len(list(e.decode(path))) == len(FADE)

    assert_no_leak(job)


def test_the_stub_knows_the_rules(e):
    check_stub(e.av, "import av\ndef f(s: av.AVFormatContext) -> None: av.av_write_trailer(s)")
