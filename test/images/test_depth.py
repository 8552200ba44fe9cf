import struct
from types import SimpleNamespace

import numpy as np
import pytest
from support.cameras import encoded

from terrain_al import InputError
from terrain_al.images.depth import MOST_POINTS, decode_cloud, decode_depth, decode_depth_file

MILLIMETRES = np.arange(40 * 48, dtype=np.uint16).reshape(40, 48) * 3


def image(values, encoding, *, pad=0, big=False):
    rows = values.astype(values.dtype.newbyteorder('<>'[big])).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, pad)))
    shape = {'height': 40, 'width': 48, 'step': rows.shape[1]}
    return SimpleNamespace(encoding=encoding, is_bigendian=big, data=rows.tobytes(), **shape)


@pytest.mark.parametrize('big', [False, True])
@pytest.mark.parametrize('pad', [0, 3])
def test_millimetres_and_metres_are_read_in_any_layout(pad, big):
    for values, encoding in (MILLIMETRES, '16UC1'), (np.float32(MILLIMETRES / 1000), '32FC1'):
        found = decode_depth(image(values, encoding, pad=pad, big=big))
        assert found.dtype == np.float32 and found == pytest.approx(MILLIMETRES / 1000)


def test_compressed_depth_is_read():
    png = encoded(MILLIMETRES)
    plain = SimpleNamespace(format='16UC1; compressedDepth png', data=bytes(12) + png)
    assert decode_depth(plain) == pytest.approx(MILLIMETRES / 1000)
    header = struct.pack('<iff', 0, 10100, -1009)
    inverse = decode_depth(SimpleNamespace(format='32FC1; compressedDepth', data=header + png))
    assert inverse[0, :2] == pytest.approx([0, 10100 / 1012])


@pytest.mark.parametrize(
    ('read', 'given', 'words'),
    [
        (decode_depth, image(np.zeros((40, 144), np.uint8), 'rgb8'), 'is not depth'),
        (decode_depth, image(MILLIMETRES[:30], '16UC1'), 'buffer is short'),
        (decode_depth_file, encoded(np.zeros((40, 48), np.uint8)), 'a picture, not depth'),
        (decode_depth_file, encoded(MILLIMETRES)[:-40], 'truncated'),
    ],
)
def test_what_is_no_depth_is_named(read, given, words):
    with pytest.raises(InputError, match=words):
        read(given)


def cloud(points, kind='<f4', datatype=7):
    layout = np.dtype([('intensity', 'u1'), *((name, kind) for name in 'zxy')])
    packed = np.zeros(len(points), layout)
    packed['x'], packed['y'], packed['z'] = points.T
    fields = [SimpleNamespace(name=n, offset=layout.fields[n][1], datatype=datatype) for n in 'zxy']
    shape = {'height': 1, 'width': len(points), 'point_step': layout.itemsize, 'row_step': 0}
    return SimpleNamespace(
        fields=fields, is_bigendian=kind[0] == '>', data=packed.tobytes(), **shape
    )


@pytest.mark.parametrize(('kind', 'datatype'), [('<f4', 7), ('>f4', 7), ('<f8', 8)])
def test_a_cloud_is_read_by_its_fields(kind, datatype):
    points = np.arange(30).reshape(10, 3)
    assert decode_cloud(cloud(points, kind, datatype)).tolist() == points.tolist()


def test_a_large_cloud_is_thinned_and_a_broken_one_named():
    large = cloud(np.zeros((3 * MOST_POINTS, 3)))
    assert MOST_POINTS / 2 <= len(decode_cloud(large)) <= MOST_POINTS
    large.data = large.data[:-20]
    with pytest.raises(InputError, match='cloud is corrupt'):
        decode_cloud(large)
    with pytest.raises(InputError, match='no float fields'):
        decode_cloud(cloud(np.zeros((4, 3)), '<i2', 3))
