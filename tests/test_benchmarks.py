"""The benchmarks are run by hand, so nothing else would show that one has fallen behind the code."""

from typing import get_args

from benchmarks.load import guest
from plyhall.protocol.requests import AnyRequest


def test_the_benchmark_of_costly_requests_has_a_case_for_every_request():
    types = {kind.model_fields["type"].default for kind in get_args(AnyRequest)}
    assert types - guest.types_tried() == set()
