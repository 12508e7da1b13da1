"""Open each chapter cold, in both languages: on a slow network, and on a slow phone."""

import sys
from pathlib import Path

from driving import served
from playwright.sync_api import Browser, sync_playwright

from ensemble_lib.base.html import Table
from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.system.chromium import launch
