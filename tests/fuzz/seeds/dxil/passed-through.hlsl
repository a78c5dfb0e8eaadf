// dxc: -T hs_6_0 -Qstrip_reflect
struct Point { float4 position : SV_Position; uint2 rows[2] : ROWS; };
struct Factors { float edges[2] : SV_TessFactor; };

Factors factors(InputPatch<Point, 2> points) { Factors f = {points[0].position.xy}; return f; }

[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
[patchconstantfunc("factors")]
Point main(InputPatch<Point, 2> points, uint i : SV_OutputControlPointID) { return points[i]; }
