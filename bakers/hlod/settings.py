"""What the user can choose about an HLOD and its proxy."""

from dataclasses import dataclass

from ...core.settings import setting


@dataclass(frozen=True)
class Settings:
    """A building as one mesh whose pieces can still be destroyed, and a far proxy of it."""

    triangles: int = setting(
        0, "The most triangles in the HLOD. With 0, it follows from the source", least=0, most=5_000_000
    )
    size: int = setting(1024, "Width and height of the HLOD's maps, in pixels", least=32, most=8192)
    proxy_triangles: int = setting(412, "The most triangles in the proxy", least=12, most=20_000)
    proxy_size: int = setting(512, "Width and height of the proxy's maps, in pixels", least=32, most=4096)
    cut_out: bool = setting(True, "Cut out by alpha the openings that a piece's last LOD closes", advanced=True)
