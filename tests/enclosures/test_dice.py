import pytest

from enclosures.cases.beams import Beams
from enclosures.cases.chute import Chute
from enclosures.cases.tower import tower
from enclosures.checks import beam_faults, chute_faults, dice
from enclosures.shapes import block, rod, union
from tests.enclosures.standard import CASES

JAM = "a handful of dice can jam"
MISS = "can pass without breaking a beam"


@pytest.fixture(scope="module")
def plastic():
    return union(piece.solid for piece in CASES["tower"].pieces if piece.file)


@pytest.mark.parametrize("name", ["tower", "camera-tower"])
def test_every_gap_is_three_dice_wide(name, dims):
    assert dice.ARCH * dims.tower.die == 66
    assert list(chute_faults(CASES[name], dims)) == []


def test_a_16_mm_ball_cannot_miss_the_beams(dims):
    assert dims.tower.smallest_die == 16
    assert list(beam_faults(CASES["tower"], dims)) == []


@pytest.mark.parametrize(
    ("toml", "check", "fault"),
    [
        ("tower.throat = 64", chute_faults, JAM),
        ("tower.shaft = [64, 116, 178]", chute_faults, JAM),
        ("tower.ramp_slope = 8", chute_faults, "a ball of 16 mm stops inside"),
        ("tower.throat = 70", beam_faults, MISS),
        ("tower.smallest_die = 12", beam_faults, MISS),
        ("tower.beam.count = 3", beam_faults, MISS),
        ("tower.beam.tube = 15", beam_faults, "another beam's emitter"),
    ],
)
def test_a_bad_dimension_loses_dice(toml, check, fault, changed):
    dims = changed(toml)
    assert any(fault in found for found in check(tower(dims), dims))


def test_a_shelf_at_one_side_of_the_shaft_catches_a_ball(plastic, dims):
    shelf, mouth = block((6, 20), 160, 162).translate((47, -24, 0)), (dims.tower.shaft[0], dims.tower.throat)
    assert any(dice.jams(plastic + shelf, 16, mouth, Chute(dims).front))


def test_a_hole_in_the_baffle_is_a_way_around_the_beams(plastic, dims):
    holed = plastic - rod(24, 90, 170).translate((0, -16, 0))
    assert any(dice.misses(holed, 16, Beams(Chute(dims)).places, dims.tower.beam.aperture))
