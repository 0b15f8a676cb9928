"""Write a compressed dataset with HDF5, and read a slice of it: python hdf5.py FILE"""

import sys

import numpy as np

import ferrule
from ferrule.rules import Handle, Length, Nullable, Raises, Requires, Transient

TRANSFERS = ["H5Dread", "H5Dwrite"]
RANK = "H5Sget_simple_extent_ndims(space_id)"

PRESET = ferrule.Preset(
    name="h5",
    headers="hdf5.h",
    packages="hdf5",
    only=[
        *["H5Fcreate", "H5Fopen", "H5Fget_obj_count", "H5F_ACC_*", "H5F_OBJ_*"],
        *["H5Dcreate2", "H5Dopen2", "H5Dget_space", *TRANSFERS, "H5T_NATIVE_*"],
        *["H5Screate_simple", "H5Sselect_hyperslab", "H5S_ALL", "H5S_SELECT_*"],
        *["H5Pcreate", "H5Pset_chunk", "H5Pset_deflate", "H5P_DEFAULT", "H5P_DATASET_CREATE"],
        *["H5Eset_auto2", "H5Ewalk2", "H5E_DEFAULT", "H5E_WALK_*"],
    ],
    strict=True,
    rules=[
        # Every id is a hid_t, and each kind has its own way to close.
        Handle("hid_t", create=["H5Fcreate", "H5Fopen"], destroy="H5Fclose"),
        Handle("hid_t", create=["H5Dcreate2", "H5Dopen2"], destroy="H5Dclose"),
        Handle("hid_t", create=["H5Screate_simple", "H5Dget_space"], destroy="H5Sclose"),
        Handle("hid_t", create="H5Pcreate", destroy="H5Pclose"),
        Raises("H5[DFPS]*", ok="nonnegative"),
        Transient("H5Ewalk2", "func"),
        # A buffer holds the whole memory space. H5S_ALL would not say how large that is.
        Requires(TRANSFERS, "mem_space_id != H5S_ALL"),
        Length(
            TRANSFERS,
            "buf",
            "H5Sget_simple_extent_npoints(mem_space_id) * H5Tget_size(mem_type_id)",
        ),
        # These arrays have one number for each dimension.
        Length("H5Pset_chunk", "dim", "ndims"),
        Length("H5Screate_simple", "dims", "rank"),
        Length("H5Screate_simple", "maxdims", "rank"),
        Nullable("H5Screate_simple", "maxdims"),
        *[Length("H5Sselect_hyperslab", a, RANK) for a in ("start", "stride", "count", "block")],
        *[Nullable("H5Sselect_hyperslab", a) for a in ("stride", "block")],
    ],
)
h5 = ferrule.load(PRESET)
DEFAULT = h5.H5P_DEFAULT


def explain(stack, _):
    """Raise with the causes of a failure, which HDF5 would otherwise print."""
    causes = []

    def note(_number, error, _data):
        causes.append(error.desc)
        return 0

    h5.H5Ewalk2(stack, h5.H5E_WALK_DOWNWARD, note, ferrule.NULL)
    raise OSError(": ".join(causes))


h5.H5Eset_auto2(h5.H5E_DEFAULT, explain, ferrule.NULL)


def write(path: str, name: str, values: np.ndarray, chunk: tuple[int, ...]) -> None:
    """Make a file that holds `values` as doubles."""
    space = h5.H5Screate_simple(values.shape, None)
    layout = h5.H5Pcreate(h5.H5P_DATASET_CREATE)
    h5.H5Pset_chunk(layout, chunk)
    h5.H5Pset_deflate(layout, 6)
    with (
        h5.H5Fcreate(path, h5.H5F_ACC_TRUNC, DEFAULT, DEFAULT) as file,
        h5.H5Dcreate2(file, name, h5.H5T_NATIVE_DOUBLE, space, DEFAULT, layout, DEFAULT) as dataset,
    ):
        doubles = np.ascontiguousarray(values, np.float64)
        h5.H5Dwrite(dataset, h5.H5T_NATIVE_DOUBLE, space, h5.H5S_ALL, DEFAULT, doubles)


def read(path: str, name: str, start: tuple[int, ...], shape: tuple[int, ...]) -> np.ndarray:
    """The block of that shape whose first corner is `start`. Each id closes when it is dropped."""
    file = h5.H5Fopen(path, h5.H5F_ACC_RDONLY, DEFAULT)
    dataset = h5.H5Dopen2(file, name, DEFAULT)
    selection = h5.H5Dget_space(dataset)
    h5.H5Sselect_hyperslab(selection, h5.H5S_SELECT_SET, start, None, shape, None)
    block = np.empty(shape, np.float64)
    space = h5.H5Screate_simple(shape, None)
    h5.H5Dread(dataset, h5.H5T_NATIVE_DOUBLE, space, selection, DEFAULT, block)
    return block


if __name__ == "__main__":
    write(sys.argv[1], "table", np.arange(10_000).reshape(100, 100), chunk=(10, 10))
    print(read(sys.argv[1], "table", start=(20, 5), shape=(2, 3)))
