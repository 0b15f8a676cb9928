"""Encode NumPy arrays as a video with FFmpeg, and decode them again: python ffmpeg.py FILE.mp4"""

import sys
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

import ferrule
from ferrule import NULL
from ferrule.rules import (
    Borrows,
    Consumes,
    Handle,
    InOut,
    Invalidates,
    Length,
    Nullable,
    Out,
    Raises,
    ReadOnly,
    Requires,
)

# These give a negative code when they fail.
CHECKED = [
    *["avformat_alloc_output_context2", "avio_open", "avformat_write_header", "av_write_trailer"],
    *["av_interleaved_write_frame", "avformat_open_input", "avformat_find_stream_info"],
    *["avcodec_parameters_*_context", "avcodec_open2", "avcodec_send_*"],
    *["av_dict_set", "av_frame_get_buffer", "sws_scale_frame"],
]
# These also have codes for "not yet" and "no more".
POLLED = ["av_read_frame", "avcodec_receive_*"]
# These give NULL when they fail.
FOUND = ["avcodec_find_encoder_by_name", "avcodec_find_decoder", "sws_getContext"]
TEXT = "av_err2str(result)"
FITS = "frame->width == avctx->width && frame->height == avctx->height"
MISSING = {"AVERROR(ENOENT)": FileNotFoundError}

PRESET = ferrule.Preset(
    name="av",
    headers=["libavformat/avformat.h", "libavcodec/avcodec.h", "libswscale/swscale.h"],
    packages=["libavformat", "libavcodec", "libavutil", "libswscale"],
    only=[
        *[*CHECKED, *POLLED, *FOUND, "avformat_new_stream", "avcodec_alloc_context3"],
        *["av_find_best_stream", "av_frame_alloc", "av_packet_alloc", "av_packet_rescale_ts"],
        *["av_packet_unref", "av_dict_get", "AV_DICT_*", "AVIO_FLAG_*", "AV_CODEC_FLAG_*"],
        *["AVFMT_GLOBALHEADER", "SWS_BILINEAR"],
    ],
    strict=True,
    rules=[
        Raises(CHECKED, ok="nonnegative", message=TEXT, returns=False, errors=MISSING),
        Raises("av_find_best_stream", ok="nonnegative", message=TEXT),
        Raises(POLLED, ok=[0, "AVERROR(EAGAIN)", "AVERROR_EOF"], message=TEXT),
        Raises(FOUND, ok="nonzero"),
        # A file that is read and one that is written are freed differently.
        Handle("AVFormatContext", create="avformat_open_input", destroy="avformat_close_input"),
        Handle("AVFormatContext", create="avformat_alloc_*", destroy="avformat_free_context"),
        Handle("AVIOContext", create="avio_open", destroy="avio_closep"),
        Handle("AVCodecContext", create="avcodec_alloc_context3", destroy="avcodec_free_context"),
        Handle("AVFrame", create="av_frame_alloc", destroy="av_frame_free"),
        Handle("AVPacket", create="av_packet_alloc", destroy="av_packet_free"),
        Handle("SwsContext", create="sws_getContext", destroy="sws_freeContext"),
        Out(["avformat_open_input", "avformat_alloc_output_context2", "avio_open"], 0),
        Borrows("avformat_new_stream", "s"),
        Nullable("avcodec_send_*", 1),
        Invalidates(["avcodec_receive_*", "av_read_frame", "av_interleaved_write_frame"], 1),
        Invalidates("av_packet_unref", "pkt"),
        Length("AVFormatContext", "streams", "nb_streams"),
        ReadOnly("AVFormatContext", ["streams", "nb_streams"]),
        # A dictionary starts as NULL, and a call may put another in its place.
        Handle("AVDictionary", create="av_dict_set", destroy="av_dict_free"),
        InOut("av_dict_set", "pm"),
        InOut("avcodec_open2", "options"),
        Borrows("av_dict_get", "m"),
        Consumes("AVFormatContext", "metadata"),
        # FFmpeg takes these on trust.
        Requires("av_read_frame", "s->iformat"),
        Requires("avformat_find_stream_info", "ic->iformat"),
        Requires("avformat_write_header", "s->oformat && s->pb"),
        # An MP4 file is between its header and its trailer.
        Requires(["av_interleaved_*", "av_write_trailer"], "s->priv_data && avio_tell(s->pb) > 0"),
        Requires("avcodec_send_frame", f"!frame || (frame->format == avctx->pix_fmt && {FITS})"),
        Requires("sws_scale_frame", "src->data[0] && dst->width == src->width"),
        Requires("sws_scale_frame", "dst->height == src->height"),
    ],
)
av = ferrule.load(PRESET)
RGB, YUV = av.AV_PIX_FMT_RGB24, av.AV_PIX_FMT_YUV420P


def to_dictionary(items: Mapping[str, str]):
    dictionary = av.AVDictionary.from_address(0)
    for key, value in items.items():
        av.av_dict_set(dictionary, key, value, 0)
    return dictionary


def from_dictionary(dictionary) -> dict[str, str]:
    items, entry = {}, NULL
    while dictionary and (entry := av.av_dict_get(dictionary, "", entry, av.AV_DICT_IGNORE_SUFFIX)):
        items[entry.key.string()] = entry.value.string()
    return items


def new_frame(width: int, height: int, pixel_format: int):
    frame = av.av_frame_alloc()
    frame.width, frame.height, frame.format = width, height, pixel_format
    av.av_frame_get_buffer(frame, 0)
    return frame


def pixels_of(frame) -> np.ndarray:
    """A view of an RGB frame, which keeps it alive. Its rows are padded."""
    rows = np.asarray(frame.data[0][: frame.height * frame.linesize[0]]).reshape(frame.height, -1)
    return rows[:, : frame.width * 3].reshape(frame.height, frame.width, 3)


def convert(frame, pixel_format: int):
    size = frame.width, frame.height
    scaler = av.sws_getContext(
        *size, frame.format, *size, pixel_format, av.SWS_BILINEAR, NULL, NULL, NULL
    )
    converted = new_frame(*size, pixel_format)
    av.sws_scale_frame(scaler, converted, frame)
    return converted


def encode(
    path: str, images: Sequence[np.ndarray], options: Mapping[str, str], metadata: Mapping[str, str]
) -> None:
    """Write RGB images to an MP4 file, 25 to the second."""
    height, width, _ = images[0].shape
    output = av.avformat_alloc_output_context2(NULL, "mp4", path)
    output.metadata = to_dictionary(metadata)
    encoder = av.avcodec_alloc_context3(av.avcodec_find_encoder_by_name("mpeg4"))
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = width, height, YUV, (1, 25)
    if output.oformat.flags & av.AVFMT_GLOBALHEADER:
        encoder.flags |= av.AV_CODEC_FLAG_GLOBAL_HEADER
    unused = to_dictionary(options)
    av.avcodec_open2(encoder, NULL, unused)
    if unused:
        raise ValueError(f"the codec has no such options: {from_dictionary(unused)}")
    stream = av.avformat_new_stream(output, NULL)
    av.avcodec_parameters_from_context(stream.codecpar, encoder)
    packet = av.av_packet_alloc()

    def send(frame) -> None:
        av.avcodec_send_frame(encoder, frame)
        while av.avcodec_receive_packet(encoder, packet) == 0:
            packet.duration = 1
            av.av_packet_rescale_ts(packet, encoder.time_base, stream.time_base)
            av.av_interleaved_write_frame(output, packet)

    with av.avio_open(path, av.AVIO_FLAG_WRITE) as file, output:
        output.pb = file
        av.avformat_write_header(output, NULL)
        rgb = new_frame(width, height, RGB)
        for number, image in enumerate(images):
            pixels_of(rgb)[:] = image
            frame = convert(rgb, YUV)
            frame.pts = number
            send(frame)
        send(NULL)  # The encoder gives up the frames that it still holds.
        av.av_write_trailer(output)


def read_metadata(path: str) -> dict[str, str]:
    with av.avformat_open_input(path, NULL, NULL) as source:
        return from_dictionary(source.metadata)


def decode(path: str) -> Iterator[np.ndarray]:
    """The frames of a video, as RGB images."""
    with av.avformat_open_input(path, NULL, NULL) as source:
        av.avformat_find_stream_info(source, NULL)
        index = av.av_find_best_stream(source, av.AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0)
        parameters = source.streams[index].codecpar
        decoder = av.avcodec_alloc_context3(av.avcodec_find_decoder(parameters.codec_id))
        av.avcodec_parameters_to_context(decoder, parameters)
        av.avcodec_open2(decoder, NULL, to_dictionary({}))
        packet, frame = av.av_packet_alloc(), av.av_frame_alloc()
        more = True
        while more:
            more = av.av_read_frame(source, packet) == 0
            if packet.stream_index == index or not more:
                av.avcodec_send_packet(decoder, packet if more else NULL)
            av.av_packet_unref(packet)
            while av.avcodec_receive_frame(decoder, frame) == 0:
                yield pixels_of(convert(frame, RGB))


if __name__ == "__main__":
    fade = [np.full((48, 64, 3), (25 * step, 100, 200), np.uint8) for step in range(10)]
    encode(sys.argv[1], fade, options={"g": "5", "qmax": "4"}, metadata={"title": "A fade"})
    print(read_metadata(sys.argv[1])["title"])
    for picture in decode(sys.argv[1]):
        print(picture.shape, picture[0, 0])
