"""examples/hdf5.py: integer handles and computed macros, with rules alone."""

import numpy as np
import pytest

from support import assert_no_leak, check_stub, example, require_header

require_header("hdf5/serial/hdf5.h", "libhdf5-dev")

TABLE = np.arange(10_000.0).reshape(100, 100)


@pytest.fixture(scope="module")
def e():
    return example("hdf5")


@pytest.fixture(scope="module")
def file(e, tmp_path_factory):
    path = tmp_path_factory.mktemp("hdf5") / "a tablé.h5"
    e.write(str(path), "table", TABLE, chunk=(50, 50))
    return path


def test_a_slice_of_a_compressed_dataset_comes_back(e, file):
    assert np.array_equal(e.read(str(file), "table", (20, 5), (2, 3)), TABLE[20:22, 5:8])
    assert file.stat().st_size < TABLE.nbytes / 2


def test_ids_close_themselves(e, file):
    def open_ids():
        return e.h5.H5Fget_obj_count(e.h5.H5F_OBJ_ALL, e.h5.H5F_OBJ_ALL)

    before = open_ids()
    kept = dataset(e, str(file))
    assert open_ids() == before + 1
    del kept
    assert open_ids() == before


def dataset(e, path):
    return e.h5.H5Dopen2(e.h5.H5Fopen(path, e.h5.H5F_ACC_RDONLY, e.DEFAULT), "table", e.DEFAULT)


def read_into(e, path, buffer, space=None):
    space = e.h5.H5Screate_simple(TABLE.shape, None) if space is None else space
    e.h5.H5Dread(dataset(e, path), e.h5.H5T_NATIVE_DOUBLE, space, e.h5.H5S_ALL, e.DEFAULT, buffer)


def space_of_closed(e, path):
    with dataset(e, path) as closed:
        pass
    e.h5.H5Dget_space(closed)


@pytest.mark.parametrize(
    ("error", "text", "mistake"),
    [
        (ValueError, "has 80 bytes", lambda e, path: read_into(e, path, np.empty(10))),
        (ValueError, "40000", lambda e, path: read_into(e, path, np.empty(TABLE.shape, "f4"))),
        (ValueError, "requires", lambda e, path: read_into(e, path, np.empty(1), e.h5.H5S_ALL)),
        (TypeError, "", lambda e, path: read_into(e, path, bytes(TABLE.nbytes))),
        (TypeError, "None", lambda e, path: read_into(e, path, None)),
        (ValueError, "'start' has 1", lambda e, path: e.read(path, "table", (1,), (2, 2))),
        (OSError, "", lambda e, path: e.read(path, "table", (99, 99), (2, 2))),
        (OSError, "absent", lambda e, path: e.read(path, "absent", (0, 0), (1, 1))),
        (OSError, "No such file", lambda e, path: e.read(path + "x", "table", (0, 0), (1, 1))),
        (OSError, "chunk|dimension", lambda e, path: e.write(path + "y", "t", TABLE, chunk=(5,))),
        (OverflowError, "", lambda e, path: e.read(path, "table", (-1, 0), (1, 1))),
        (ReferenceError, "closed", space_of_closed),
    ],
)
def test_a_mistake_raises(e, file, error, text, mistake):
    with pytest.raises(error, match=text or None):
        mistake(e, str(file))


def test_a_thousand_jobs_leak_nothing(e, tmp_path):
    def job():
        e.write(path := str(tmp_path / "again.h5"), "table", TABLE[:20, :20], chunk=(10, 10))
        assert e.read(path, "table", (3, 4), (1, 1)) == TABLE[3, 4]

    assert_no_leak(job)


def test_the_stub_knows_the_rules(e):
    check_stub(
        e.h5, "import h5\nwith h5.H5Pcreate(h5.H5P_DATASET_CREATE) as p: h5.H5Pset_deflate(p, 1)"
    )
