"""Every command, on inputs that claim an absurd size or lead to other files.

One part of a sound file is changed at a time. SLUICE_TEST_LONG=1 tries them all, not a sample."""

import gzip
import os
import random
import shutil

import h5py
import nibabel
import numpy as np
from flow_rig import succeed
from input_rig import call_on, make_inputs, objects_in, take_outputs

SAMPLE = 4  # changes for each command


def replace(file, path, shape=None, **options):
    old = file[path]
    del file[path]
    new = file.create_dataset(path, shape or old.shape, old.dtype, **options)
    new.attrs.update(old.attrs)


def lengthened(file, path, values):
    rest = file[path].shape[1:]
    return (values // max(1, int(np.prod(rest))), *rest)


def endless(file, path):
    replace(file, path, lengthened(file, path, 1 << 44), chunks=True)


def long(file, path):
    replace(file, path, lengthened(file, path, 1 << 28), chunks=True)


def vast_chunks(file, path):
    shape, chunks = file[path].shape or (1,), lengthened(file, path, 250_000_000)
    replace(file, path, shape, chunks=chunks, maxshape=(None, *shape[1:]), compression="gzip")


# Whoever opens the pipe waits until the time limit.
def link(file, path):
    del file[path]
    file[path] = h5py.ExternalLink("pipe", path)


def storage(file, path):
    replace(file, path, file[path].shape or (1,), external=[("pipe", 0, h5py.h5f.UNLIMITED)])


def virtual(file, path):
    layout = h5py.VirtualLayout(file[path].shape or (1,), file[path].dtype)
    layout[...] = h5py.VirtualSource("pipe", path, layout.shape)
    del file[path]
    file.create_virtual_dataset(path, layout)


def vast_shape(file, path):
    file[path].attrs["shape"] = np.full_like(file[path].attrs["shape"], 30_000)


def changes_of(source, command):
    """Matrices and grids are streamed, so one that is merely long is a fair input."""
    is_streamed = source in ("a.h5", "f.h5") or "--world" in command
    of_datasets = [endless, vast_chunks, storage, virtual] + ([] if is_streamed else [long])
    with h5py.File(source) as file:
        for path, is_dataset in objects_in(source)[1:]:
            yield link, path
            if is_dataset and file[path].size:
                yield from ((change, path) for change in of_datasets)
            if "shape" in file[path].attrs:
                yield vast_shape, path


def changed(source, change, path):
    shutil.copy(source, "changed.h5")
    with h5py.File("changed.h5", "r+") as file:
        change(file, path)
    return "changed.h5"


def is_refusal(result, name):
    return result.returncode == 2 and name in result.stderr


def test_hdf5_files():
    """A command may succeed if it does not need the part. A list of another length is not used."""
    readers, choice, wrong = make_inputs(), random.Random(1), []
    os.mkfifo("pipe")
    for source, command in readers:
        changes = list(changes_of(source, command))
        if not os.environ.get("SLUICE_TEST_LONG"):
            changes = choice.sample(changes, SAMPLE)
        assert call_on(shutil.copy(source, "changed.h5"), command).returncode == 0, command
        expected = take_outputs()
        for change, path in changes:
            result = call_on(changed(source, change, path), command)
            is_same = take_outputs() == expected
            may_differ = change not in (link, storage, virtual) or command.startswith("live")
            if result.returncode != 2 and (result.returncode != 0 or not (is_same or may_differ)):
                wrong.append((command, change.__name__, path, result.returncode, result.stderr))
                print(*wrong[-1], flush=True)
    assert not wrong

    commands = {command.split()[0]: command for _, command in reversed(readers)}
    for source, command, change, path, words in [
        ("a.h5", "gemm", endless, "A", "stores only 0 bytes"),
        ("a.h5", "fft", vast_chunks, "A", "claims chunks of"),
        ("bold.h5", "correlate", long, "atlas", "stores only 0 bytes"),
        ("graph.h5", "parcellate", vast_shape, "space", "2^28 voxels"),
        ("graph.h5", "parcellate", storage, "matrix/indptr", "--follow-external"),
        ("graph.h5", "parcellate", link, "voxels", "--follow-external"),
        ("regions.h5", "states", virtual, "labels", "--follow-external"),
        ("flow.h5", "flow", long, "parameters/names", "stores only 0 bytes"),
        ("flow.h5", "flow", link, "parameters", "external link"),
    ]:
        result = call_on(changed(source, change, path), commands[command])
        assert is_refusal(result, "changed.h5") and words in result.stderr, result


def test_no_linked_part_is_replaced():
    def move_out(file, path):
        with h5py.File("out.h5", "w") as other:
            file.copy(path, other, "part")
        del file[path]
        file[path] = h5py.ExternalLink("out.h5", "part")

    commands = {command.split()[0]: command for _, command in reversed(make_inputs())}
    for source, command, path in [
        ("fibres.h5", "track", "directions"),
        ("fibres.h5", "track", "affine"),
        ("bold.h5", "correlate", "affine"),
        ("graph.h5", "parcellate", "voxels"),
        ("regions.h5", "states", "labels"),
        ("regions.h5", "compare", "labels"),
    ]:
        name, words = changed(source, move_out, path), commands[command] + " --follow-external"
        result = call_on(name, words)
        assert is_refusal(result, "out.h5 is the same file as the input"), (path, result)
        assert call_on(name, words + " -o new.h5").returncode == 0, path


def test_sound_files_that_store_little():
    """Neither compression nor a few parts that were never written make a size absurd."""
    succeed("generate bold --shape 8,8,8,30 --networks 4 -o bold.h5")
    for options in {"compression": "gzip", "compression_opts": 9}, {"scaleoffset": 0}, {}:
        with h5py.File("mask.h5", "w") as file:
            mask = file.create_dataset("mask", (300,) * 3, "u1", chunks=(100,) * 3, **options)
            if options:
                mask[...] = np.zeros(mask.shape, "u1")
            mask[0, 0, 0] = 0
        result = call_on("mask.h5", "correlate bold.h5 --mask {} --dense")
        assert "a 300 x 300 x 300 grid" in result.stderr, result


def test_a_mask_that_is_written_only_around_its_region():
    with h5py.File("mask.h5", "w") as file:
        mask = file.create_dataset("mask", (260,) * 3, "u1", compression="gzip")
        mask[100:104, 50:54, 7:11] = 1
        expected = mask[()]
    succeed("export mask.h5:/mask -o mask.nii")
    assert np.array_equal(nibabel.load("mask.nii").dataobj, expected)


def test_images_and_tables():
    header = nibabel.Nifti2Header()
    header.set_data_shape((600, 600, 600, 1000))
    for name, pack in ("huge.nii", bytes), ("huge.nii.gz", gzip.compress):
        with open(name, "wb") as file:
            file.write(pack(header.binaryblock + bytes(1000)))

    # Noise makes the gzipped file long enough to hold that many rows.
    rows = nibabel.cifti2.BrainModelAxis.from_mask([1], "Cortex")
    axes = nibabel.cifti2.SeriesAxis(0, 1, 1), rows
    cifti = bytearray(nibabel.Cifti2Image(np.ones((1, 1), np.uint8), axes).to_bytes())
    cifti[64:72] = (250_000_000).to_bytes(8, "little")  # dim[6]
    with gzip.open("rows.nii.gz", "wb") as file:
        file.write(cifti + random.Random(1).randbytes(300_000))
    with open("huge.csv", "wb") as file:
        file.truncate(1 << 32)

    for name, words in [
        ("huge.nii", "truncated"),
        ("huge.nii.gz", "too few to inflate"),
        ("rows.nii.gz", "more rows than"),
        ("huge.csv", "256 MiB"),
    ]:
        for command in "import {}", "correlate {} --dense", "live {} --window 8 --seed-mm 1,1,1":
            result = call_on(name, command)
            assert is_refusal(result, name) and words in result.stderr, result
