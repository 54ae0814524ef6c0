#!/usr/bin/env python
"""A protoc plugin that writes the client's typed keywords from `RecommendRequest`."""

import sys

from google.protobuf.compiler import plugin_pb2
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

HEADER = '''\
"""Generated from recommender.proto by `make protos`. Do not edit."""

from collections.abc import Mapping
from typing import TypedDict

from apikin.query import Condition, File, Level, Values


class Options(TypedDict, total=False):
    """Everything in a query but its seed ids. None means the default."""

'''
QUERY = '''

class Query(Options, total=False):
    """The keywords of `recommend`, as one query of a batch or a stream."""

'''
ANNOTATIONS = {
    Field.TYPE_STRING: "str",
    Field.TYPE_INT32: "int",
    Field.TYPE_DOUBLE: "float",
    Field.TYPE_BOOL: "bool",
    "Level": "Level",
    "DescriptionFile": "File",
    "Filter": "Mapping[str, Condition]",
    "ProfileEntry": "Mapping[str, Values]",
    "WeightsEntry": "Mapping[str, float]",
}


def declaration(field: Field, comment: str) -> str:
    annotation = ANNOTATIONS[field.type_name.rpartition(".")[2] or field.type]
    if annotation == "str" and field.label == Field.LABEL_REPEATED:
        annotation = "Values"
    name = "filter" if field.name == "filters" else field.name
    text = "\n   ".join(comment.strip().splitlines())
    return f'    {name}: {annotation} | None\n    """{text}"""\n'


def main() -> None:
    proto = plugin_pb2.CodeGeneratorRequest.FromString(sys.stdin.buffer.read()).proto_file[-1]
    comments = {tuple(at.path): at.leading_comments for at in proto.source_code_info.location}
    number = [message.name for message in proto.message_type].index("RecommendRequest")
    lines = {
        field.name: declaration(field, comments[4, number, 2, place])  # message_type, field
        for place, field in enumerate(proto.message_type[number].field)
    }
    ids = lines.pop("ids")
    response = plugin_pb2.CodeGeneratorResponse()
    response.supported_features = response.FEATURE_PROTO3_OPTIONAL
    content = "".join([HEADER, *lines.values(), QUERY, ids])
    response.file.add(name="apikin/keywords.py", content=content)
    sys.stdout.buffer.write(response.SerializeToString())


if __name__ == "__main__":
    main()
