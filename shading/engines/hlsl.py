"""An HLSL include for Unity or Unreal, which ends in a function for each stage."""

from ...core.targets import Target
from ..backends.text import HLSL, INDENT, declaration, hlsl_reads
from ..functions import Function
from ..language import Sampler
from ..material import role_of
from .wrapper import HEADER, Wrapper


def hlsl_file(wrapper: Wrapper) -> str:
    suffix = "_float" if wrapper.target == Target.UNITY else ""
    stages = {"BakehouseVertex": wrapper.material.vertex, "BakehouseSurface": wrapper.material.surface}
    entries = [_entry(wrapper, function, name + suffix) for name, function in stages.items() if function]
    controls = "".join(f"// {head}: {text} Start with {default}.\n" for head, default, text in wrapper.controls())
    body = "\n".join([hlsl_reads(bottom_up=wrapper.target.conventions.v_up), wrapper.functions(), controls, *entries])
    return f"""{HEADER}
// Call the functions at the end. Their positions and directions are in the mesh's own space, unless they say not.
#ifndef BAKEHOUSE_INCLUDED
#define BAKEHOUSE_INCLUDED

{wrapper.constants("static const")}

{body}
#endif
"""


def _entry(wrapper: Wrapper, function: Function, name: str) -> str:
    """It takes all that the engine has to supply, with UV channels as the engine has them."""
    parameters, inputs = [], {}
    for each in function.parameters:
        if isinstance(each, Sampler):
            parameters.append(declaration(HLSL, each, f"{role_of(each)}_map"))
        elif each.detail not in {*wrapper.fixed, *wrapper.channels}:
            parameters.append(declaration(HLSL, each, each.detail))
            inputs[each.detail] = each.detail
    for channel in wrapper.uv_channels(function):
        parameters.append(f"float2 uv{channel}")
        inputs[f"uv{channel}"] = f"uv{channel}"
    if wrapper.target.conventions.v_up:
        inputs |= {
            "uv": "float2(uv.x, 1.0 - uv.y)",
            **{key: f"{key} * float2(1.0, -1.0)" for key in ("uv_dx", "uv_dy")},
        }
    parameters += ["out " + declaration(HLSL, each, f"out_{result}") for result, each in function.results.items()]
    body = [wrapper.call(function, inputs), *(f"out_{result} = baked_{result};" for result in function.results)]
    return f"void {name}({', '.join(parameters)}) {{\n" + "".join(f"{INDENT}{line}\n" for line in body) + "}\n"
