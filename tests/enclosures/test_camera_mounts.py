import re

import pytest

from enclosures.cases.camera_arm import arm_boom, camera_arm
from enclosures.cases.camera_tower import tower_boom
from enclosures.checks import camera, faults, fitting
from enclosures.shapes import bounds
from tests.enclosures.standard import CASES, FOLDER


def test_the_towers_camera_sees_its_tray(dims):
    assert list(camera.poor_views(tower_boom(dims))) == []


@pytest.mark.parametrize(
    ("toml", "fault"),
    [
        ("camera_tower.lens_height = 180", "which is not the whole tray"),
        ("camera.pixels = 640", "a Pi camera is too far"),
    ],
)
def test_a_bad_dimension_spoils_the_towers_view(toml, fault, changed):
    assert any(fault in found for found in camera.poor_views(tower_boom(changed(toml))))


def test_a_lamp_between_the_camera_and_the_tray_is_found(changed):
    found = fitting.collisions(camera_arm(changed("camera_arm.reach = 45")))
    assert any(fault.startswith("the lamp and the camera's view collide") for fault in found)


def test_the_arm_sees_its_tray_and_a_taller_one_a_larger_tray(dims, changed):
    assert list(camera.poor_views(arm_boom(dims))) == []
    assert any(camera.poor_views(arm_boom(changed("camera_arm.tray = [300, 190, 25]"))))
    taller = changed("[camera_arm]\nreach = 128\nlens_height = 320\ntray = [300, 190, 25]")
    assert list(faults([camera_arm(taller)], taller)) == []


def test_the_arms_toes_go_beyond_the_camera(dims):
    foot = CASES["camera-arm"].pieces[0].solid
    assert bounds(foot)[0, 1] < -dims.camera_arm.reach - dims.camera.webcam_base


def test_the_arm_prints_in_an_evening():
    """Another test holds these rows to the slicer."""
    readme = (FOLDER / "README.md").read_text("utf-8")
    times = re.findall(r"camera-arm-(?:foot|post|boom)\.stl\) \|.+\| (\d+) h (\d+) min", readme)
    assert len(times) == 3
    assert sum(60 * int(hours) + int(minutes) for hours, minutes in times) <= 5 * 60
