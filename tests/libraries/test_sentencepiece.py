"""SentencePiece reports failure by a status object, and gives its results through pointers."""

import random

import pytest

import ferrule
from ferrule.rules import Out, Property, Raises, ReleaseGIL
from support import require_header

PROCESSOR = "sentencepiece::SentencePieceProcessor"
TRAIN = "sentencepiece::SentencePieceTrainer::Train"
RULES = [
    Raises(
        [TRAIN, f"{PROCESSOR}::Load", f"{PROCESSOR}::Encode", f"{PROCESSOR}::Decode"],
        ok="result.ok()",
        message="result.message()",
        code="(int)result.code()",
        errors={5: FileNotFoundError},
        returns=False,
    ),
    Out(f"{PROCESSOR}::Encode", "ids"),
    Out(f"{PROCESSOR}::Decode", "detokenized"),
    Property(PROCESSOR, "size", get="GetPieceSize"),
    ReleaseGIL(TRAIN),
]


@pytest.fixture(scope="module")
def spm():
    require_header("sentencepiece_trainer.h", "libsentencepiece-dev")
    headers = ["sentencepiece_processor.h", "sentencepiece_trainer.h"]
    libraries = ["sentencepiece", "sentencepiece_train"]
    return ferrule.load(headers, language="c++", libraries=libraries, rules=RULES).sentencepiece


def test_trains_encodes_and_decodes(spm, tmp_path):
    words = ["red", "green", "blue", "kettle", "window", "garden", "sings", "café"]
    choose = random.Random(0).choices
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("\n".join(" ".join(choose(words, k=6)) for _ in range(200)), encoding="utf-8")
    options = {"input": corpus, "model_prefix": tmp_path / "small", "model_type": "bpe"}
    options |= {"vocab_size": "50", "minloglevel": "2"}
    assert spm.SentencePieceTrainer.Train(options) is None

    processor = spm.SentencePieceProcessor()
    processor.Load(tmp_path / "small.model")
    ids = processor.Encode("green café sings")
    assert processor.size == 50 and 3 <= len(ids) < 16
    assert [processor.IdToPiece(each) for each in ids] == processor.EncodeAsPieces(
        "green café sings"
    )
    assert processor.Decode(ids) == "green café sings"


def test_a_missing_model_raises(spm, tmp_path):
    processor = spm.SentencePieceProcessor()
    with pytest.raises(FileNotFoundError, match=r"absent\.model") as caught:
        processor.Load(tmp_path / "absent.model")
    assert isinstance(caught.value, ferrule.NativeError)
    assert caught.value.code == spm.util.StatusCode.kNotFound.value
    with pytest.raises(ferrule.NativeError, match="not initialized"):
        processor.Encode("text")
