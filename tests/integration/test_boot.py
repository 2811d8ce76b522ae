import os

from hey_reachy.core.settings import SourceSettings
from hey_reachy.launcher.assets import Assets, Consent
from hey_reachy.service.lifecycle.feature import Service
from tests.support.stand_ins import put_on_path


def test_starting_at_boot_enables_a_unit_of_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("SYSTEMD_OFFLINE", "1")
    put_on_path(monkeypatch, tmp_path, "loginctl", "pass")
    service = Service(Assets(SourceSettings(reachy_data_dir=tmp_path), Consent(), None))

    service.switch(on=True)
    assert service.is_on()
    assert '"run" "--ui"' in (tmp_path / "systemd/user/reachy-assistant.service").read_text()
    service.switch(on=False)
    assert not service.is_on()
