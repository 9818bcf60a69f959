import time
from functools import partial
from pathlib import Path
from typing import Any

import bpy

from ..addon.activity import ACTIVITY, Running
from ..addon.jobs import active_job, job_from, output_folder, stored_jobs
from ..core.errors import BakehouseError
from ..core.progress import Progress
from ..pipeline.held import stand_in
from ..pipeline.job import Job, folded, require_distinct
from ..pipeline.record import Bake
from ..pipeline.tasks import bake_task
from ..pipeline.worker import Worker
from .base import JobOperator, Status


class BAKEHOUSE_OT_bake(JobOperator):
    """Bake in the background, unsaved edits included"""

    bl_idname = "bakehouse.bake"
    bl_label = "Bake"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and ACTIVITY.running is None

    def execute(self, context: bpy.types.Context) -> Status:
        """For scripts: bakes in this Blender, and returns when done."""

        def bake() -> Status:
            from ..pipeline.run import run_job

            run_job(*_job_and_folder(context), Progress())
            return {"FINISHED"}

        return self.attempt(bake)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Status:
        return self.attempt(partial(self._start, context))

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Status:
        running = ACTIVITY.running
        assert running
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        if running.is_cancelled:
            self.cancel(context)
            return {"CANCELLED"}
        if self.worker.is_running():
            if (progress := self.worker.progress()) != (running.share, running.label):
                running.share, running.label = progress
                _redraw(context)
            return {"PASS_THROUGH"}
        try:
            return self.attempt(self._finish)
        finally:
            self.cancel(context)

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender calls this too, when it opens another file or quits."""
        assert context.window_manager
        context.window_manager.event_timer_remove(self.timer)
        self.worker.close()
        ACTIVITY.running = None
        _redraw(context)

    def _start(self, context: Any) -> Status:
        job, out = _job_and_folder(context)
        self.worker, self.folder, self.started = Worker[Bake](), out / job.name, time.perf_counter()
        try:
            self.worker.start(partial(bake_task, job, out, stand_in(job, self.worker.folder)))
        except BaseException:
            self.worker.close()
            raise
        ACTIVITY.running = Running(job.name)
        self.timer = context.window_manager.event_timer_add(0.1, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def _finish(self) -> Status:
        try:
            self.worker.outcome()
        except BakehouseError as error:
            ACTIVITY.outcomes[self.folder] = False, str(error)
            raise
        ACTIVITY.outcomes[self.folder] = True, f"Baked in {time.perf_counter() - self.started:.0f} s"
        self.report({"INFO"}, f"Baked into {self.folder}")
        return {"FINISHED"}


def _job_and_folder(context: bpy.types.Context) -> tuple[Job, Path]:
    job = job_from(active_job(context))
    require_distinct(other.name for other in stored_jobs() if folded(other.name) == folded(job.name))
    return job, output_folder(context.scene)


def _redraw(context: Any) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if region.type == "UI":
                    region.tag_redraw()
