"""Finding a model's files."""

import os
import subprocess
import sys


def test_a_timeout_of_years_is_cut_to_one_that_a_socket_can_wait_for():
    code = "from models.backbones import hub; print(hub.constants.HF_HUB_ETAG_TIMEOUT)"
    environment = os.environ | {"HF_HUB_ETAG_TIMEOUT": "1500000000"}
    seconds = int(subprocess.check_output([sys.executable, "-c", code], env=environment))
    assert 3600 <= seconds < 2**31 / 1000  # epoll takes milliseconds, as a C int
