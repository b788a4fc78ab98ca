"""The process in which a background job runs."""

import os
import sys

from glpend.jobs.background import BackgroundJob


def identity(_report):
    return os.getpid(), sys.prefix


def test_the_worker_is_the_very_process_that_would_be_killed_and_has_this_environment():
    job = BackgroundJob(identity)
    assert job.result() == (job._process.pid, sys.prefix)
