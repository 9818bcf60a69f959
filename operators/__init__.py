"""One verb a file."""

import bpy

from .add_job import BAKEHOUSE_OT_add_job
from .assign_ids import BAKEHOUSE_OT_assign_ids
from .bake import BAKEHOUSE_OT_bake
from .cancel import BAKEHOUSE_OT_cancel
from .clear_preview import BAKEHOUSE_OT_clear_preview
from .destroy_pieces import BAKEHOUSE_OT_destroy_pieces
from .editable_copy import BAKEHOUSE_OT_editable_copy
from .pick_pieces import BAKEHOUSE_OT_pick_pieces
from .preview import BAKEHOUSE_OT_preview
from .remove_job import BAKEHOUSE_OT_remove_job
from .show_parts import BAKEHOUSE_OT_show_parts
from .use_selection import BAKEHOUSE_OT_use_selection

CLASSES = (
    BAKEHOUSE_OT_add_job,
    BAKEHOUSE_OT_remove_job,
    BAKEHOUSE_OT_use_selection,
    BAKEHOUSE_OT_bake,
    BAKEHOUSE_OT_cancel,
    BAKEHOUSE_OT_preview,
    BAKEHOUSE_OT_clear_preview,
    BAKEHOUSE_OT_show_parts,
    BAKEHOUSE_OT_editable_copy,
    BAKEHOUSE_OT_assign_ids,
    BAKEHOUSE_OT_pick_pieces,
    BAKEHOUSE_OT_destroy_pieces,
)

register, unregister = bpy.utils.register_classes_factory(CLASSES)
