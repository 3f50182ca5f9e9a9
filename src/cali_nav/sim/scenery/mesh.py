"""Textured triangle meshes, and binary glTF files of them."""

import json
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cali_nav.geometry.arrays import Floats, Indices


@dataclass(frozen=True)
class Mesh:
    material: str
    vertices: Floats
    normals: Floats
    uv: Floats
    faces: Indices


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def sheet(material: str, vertices: Floats, normals: Floats, uv: Floats) -> Mesh:
    """A surface through a (rows, columns) lattice. Seen from its front, columns run right and
    rows run up."""
    rows, columns = vertices.shape[:2]
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    faces = (corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    normals = np.broadcast_to(normals, vertices.shape).reshape(-1, 3)
    return Mesh(material, vertices.reshape(-1, 3), unit(normals), uv.reshape(-1, 2), faces)


def polygons(material: str, corners: Floats, normals: Floats, uv: Floats) -> Mesh:
    """Separate polygons (count, corners, 3), each a fan about its first corner."""
    count, sides = corners.shape[:2]
    fan = np.array([[0, i, i + 1] for i in range(1, sides - 1)])
    return Mesh(
        material,
        corners.reshape(-1, 3),
        unit(np.broadcast_to(normals, corners.shape).reshape(-1, 3)),
        np.broadcast_to(uv, (count, sides, 2)).reshape(-1, 2),
        (np.arange(count)[:, None, None] * sides + fan).reshape(-1, 3),
    )


def merge(meshes: list[Mesh]) -> Mesh:
    firsts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]])
    return Mesh(
        meshes[0].material,
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.uv for mesh in meshes]),
        np.concatenate([mesh.faces + first for mesh, first in zip(meshes, firsts, strict=True)]),
    )


def write_glb(path: Path, mesh: Mesh, light_uv: Floats) -> None:
    """Written here because mesh libraries drop the second set of texture coordinates."""
    attributes = {
        "POSITION": mesh.vertices,
        "NORMAL": mesh.normals,
        "TEXCOORD_0": mesh.uv,
        "TEXCOORD_1": light_uv,
    }
    float32, uint32 = 5126, 5125
    arrays = [array.astype("<f4") for array in attributes.values()] + [mesh.faces.astype("<u4")]
    accessors = [
        {"componentType": float32, "count": len(array), "type": f"VEC{array.shape[1]}"}
        for array in arrays[:-1]
    ] + [{"componentType": uint32, "count": mesh.faces.size, "type": "SCALAR"}]
    accessors[0] |= {"min": arrays[0].min(0).tolist(), "max": arrays[0].max(0).tolist()}
    offsets = np.cumsum([0] + [array.nbytes for array in arrays]).tolist()
    primitive = {"attributes": {name: i for i, name in enumerate(attributes)}, "indices": 4}
    header = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": path.stem}],
        "meshes": [{"primitives": [primitive]}],
        "accessors": [accessor | {"bufferView": i} for i, accessor in enumerate(accessors)],
        "bufferViews": [
            {"buffer": 0, "byteOffset": offset, "byteLength": array.nbytes}
            for offset, array in zip(offsets[:-1], arrays, strict=True)
        ],
        "buffers": [{"byteLength": offsets[-1]}],
    }
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", offsets[-1], b"BIN\0") + b"".join(a.tobytes() for a in arrays)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
