"""Panels. They only draw."""

import bpy

from .sidebar import BAKEHOUSE_PT_bakes, BAKEHOUSE_PT_more

register, unregister = bpy.utils.register_classes_factory((BAKEHOUSE_PT_bakes, BAKEHOUSE_PT_more))
