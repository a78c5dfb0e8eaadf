// dxc: -T lib_6_3
struct Payload { float4 colour; };
struct Attributes { uint kind; float2 place; };

[shader("closesthit")]
void hit(inout Payload p, BuiltInTriangleIntersectionAttributes a) { p.colour = a.barycentrics.xyxy; }

[shader("intersection")]
void report() { Attributes a = {1, 2, 3}; ReportHit(1, 0, a); }

[shader("miss")]
void miss(inout Payload p) { }

[shader("callable")]
void called(inout Payload p) { }
