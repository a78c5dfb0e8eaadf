shader_tests = \
	%D%/add-with-carry.shader_test \
	%D%/aliased-uavs.shader_test \
	%D%/atomics-64-bit.shader_test \
	%D%/atomics-float.shader_test \
	%D%/atomics-groupshared.shader_test \
	%D%/atomics-raw.shader_test \
	%D%/atomics-structured.shader_test \
	%D%/atomics-texture.shader_test \
	%D%/atomics-typed-buffer.shader_test \
	%D%/atomics-typed-float.shader_test \
	%D%/attribute-evaluation.shader_test \
	%D%/barrier-device-memory.shader_test \
	%D%/barrier-in-loop.shader_test \
	%D%/buffer-16-bit.shader_test \
	%D%/buffer-64-bit.shader_test \
	%D%/buffer-counters.shader_test \
	%D%/buffer-out-of-bounds.shader_test \
	%D%/buffer-raw.shader_test \
	%D%/buffer-structured.shader_test \
	%D%/buffer-typed-formats.shader_test \
	%D%/build-debug.shader_test \
	%D%/build-newest-model.shader_test \
	%D%/build-unoptimised-aggregates.shader_test \
	%D%/build-unoptimised-flow.shader_test \
	%D%/cbuffer-packing.shader_test \
	%D%/cbuffer-widths.shader_test \
	%D%/centroid-position.shader_test \
	%D%/compute-derivative-odd-group.shader_test \
	%D%/computed-offset-gradients.shader_test \
	%D%/convert-float-widths.shader_test \
	%D%/convert-half-bits.shader_test \
	%D%/convert-integer-to-float.shader_test \
	%D%/derivative-after-if.shader_test \
	%D%/derivative-after-loop.shader_test \
	%D%/derivative-after-return.shader_test \
	%D%/derivative-after-switch.shader_test \
	%D%/derivative-compute.shader_test \
	%D%/derivative-in-loop.shader_test \
	%D%/derivative-incomplete-quad.shader_test \
	%D%/derivative-kinds.shader_test \
	%D%/descriptor-array-non-uniform.shader_test \
	%D%/descriptor-array-uavs.shader_test \
	%D%/descriptor-array-uniform.shader_test \
	%D%/discard-everywhere.shader_test \
	%D%/discard-helper-loop.shader_test \
	%D%/discard-in-loop.shader_test \
	%D%/discard-nested.shader_test \
	%D%/discard-side-effects.shader_test \
	%D%/discard-then-derivative.shader_test \
	%D%/double-arithmetic.shader_test \
	%D%/edge-bit-fields.shader_test \
	%D%/edge-bit-scans.shader_test \
	%D%/edge-division-by-zero.shader_test \
	%D%/edge-double-to-integer.shader_test \
	%D%/edge-float-to-integer.shader_test \
	%D%/edge-half-rounding.shader_test \
	%D%/edge-nan-compare.shader_test \
	%D%/edge-nan-min-max.shader_test \
	%D%/edge-shift-counts.shader_test \
	%D%/fixed-function-alpha-test.shader_test \
	%D%/fixed-function-clip-planes.shader_test \
	%D%/fixed-function-fog.shader_test \
	%D%/float-exchange.shader_test \
	%D%/float-precise.shader_test \
	%D%/float-rounding.shader_test \
	%D%/float-transcendental.shader_test \
	%D%/float-vectors.shader_test \
	%D%/flow-break-continue.shader_test \
	%D%/flow-compound-conditions.shader_test \
	%D%/flow-deep-nesting.shader_test \
	%D%/flow-do-while.shader_test \
	%D%/flow-endless-loop.shader_test \
	%D%/flow-exit-values.shader_test \
	%D%/flow-if-chain.shader_test \
	%D%/flow-lost-copy.shader_test \
	%D%/flow-many-breaks.shader_test \
	%D%/flow-many-returns.shader_test \
	%D%/flow-multi-level-exit.shader_test \
	%D%/flow-nested-loops.shader_test \
	%D%/flow-phi-swap.shader_test \
	%D%/flow-return-in-loops.shader_test \
	%D%/flow-sequential-loops.shader_test \
	%D%/flow-stale-selector.shader_test \
	%D%/function-inlined.shader_test \
	%D%/function-out-of-line.shader_test \
	%D%/geometry-instances.shader_test \
	%D%/geometry-primitives.shader_test \
	%D%/geometry-streams.shader_test \
	%D%/geometry-strips.shader_test \
	%D%/groupshared-aggregates.shader_test \
	%D%/groupshared-widths.shader_test \
	%D%/half-arithmetic.shader_test \
	%D%/half-store-race.shader_test \
	%D%/heap-buffers.shader_test \
	%D%/heap-handle-across-loop.shader_test \
	%D%/heap-textures.shader_test \
	%D%/heap-view-format.shader_test \
	%D%/helper-lane-query-emulated.shader_test \
	%D%/helper-lane-query.shader_test \
	%D%/hull-static-shared.shader_test \
	%D%/int-arithmetic.shader_test \
	%D%/int16-arithmetic.shader_test \
	%D%/int64-arithmetic.shader_test \
	%D%/int64-bits.shader_test \
	%D%/local-aggregates.shader_test \
	%D%/local-array-sort.shader_test \
	%D%/lock-in-break-block.shader_test \
	%D%/lock-shapes.shader_test \
	%D%/max-tess-factor.shader_test \
	%D%/mesh-amplification.shader_test \
	%D%/mesh-lines.shader_test \
	%D%/mesh-signature.shader_test \
	%D%/mesh-triangles.shader_test \
	%D%/minimum-precision-cbuffer.shader_test \
	%D%/minimum-precision.shader_test \
	%D%/msad.shader_test \
	%D%/offset-high-bits.shader_test \
	%D%/pack-unpack.shader_test \
	%D%/packed-dot.shader_test \
	%D%/position-z-at-sample-rate.shader_test \
	%D%/quad-compute.shader_test \
	%D%/quad-helper-reads.shader_test \
	%D%/quad-votes.shader_test \
	%D%/ray-pipeline-procedural.shader_test \
	%D%/ray-pipeline-triangles.shader_test \
	%D%/ray-query-candidates.shader_test \
	%D%/ray-query-procedural.shader_test \
	%D%/ray-query-triangles.shader_test \
	%D%/resource-choice.shader_test \
	%D%/resource-local-array-textures.shader_test \
	%D%/resource-local-array.shader_test \
	%D%/sample-after-divergence.shader_test \
	%D%/scalarise-pixel-edge.shader_test \
	%D%/scalarise-pixel-helpers.shader_test \
	%D%/scalarise-pixel-lights.shader_test \
	%D%/scalarise-pixel-textures.shader_test \
	%D%/scalarise-pixel.shader_test \
	%D%/signature-16-bit.shader_test \
	%D%/signature-arrays.shader_test \
	%D%/signature-full.shader_test \
	%D%/signature-interpolation.shader_test \
	%D%/signature-minimum-precision.shader_test \
	%D%/signature-mixed-types.shader_test \
	%D%/signature-nested.shader_test \
	%D%/signature-packed.shader_test \
	%D%/signature-render-targets.shader_test \
	%D%/signature-unread.shader_test \
	%D%/signature-vertex-inputs.shader_test \
	%D%/static-variables.shader_test \
	%D%/stream-output-vertex.shader_test \
	%D%/switch-dense.shader_test \
	%D%/switch-fallthrough.shader_test \
	%D%/switch-in-loop.shader_test \
	%D%/switch-long.shader_test \
	%D%/switch-many-values.shader_test \
	%D%/switch-nested.shader_test \
	%D%/switch-signed.shader_test \
	%D%/switch-state-machine.shader_test \
	%D%/sysval-clip-cull.shader_test \
	%D%/sysval-compute.shader_test \
	%D%/sysval-coverage.shader_test \
	%D%/sysval-depth.shader_test \
	%D%/sysval-early-depth.shader_test \
	%D%/sysval-front-face.shader_test \
	%D%/sysval-layer-viewport.shader_test \
	%D%/sysval-position.shader_test \
	%D%/sysval-sample-position.shader_test \
	%D%/sysval-stencil.shader_test \
	%D%/sysval-vertex-instance.shader_test \
	%D%/sysval-view.shader_test \
	%D%/tessellation-all-stages.shader_test \
	%D%/tessellation-isoline.shader_test \
	%D%/tessellation-quad.shader_test \
	%D%/tessellation-triangle.shader_test \
	%D%/tessellation-winding.shader_test \
	%D%/texture-16-bit.shader_test \
	%D%/texture-compare-levels.shader_test \
	%D%/texture-compare.shader_test \
	%D%/texture-dimensions.shader_test \
	%D%/texture-filter-address.shader_test \
	%D%/texture-gather.shader_test \
	%D%/texture-level-clamp.shader_test \
	%D%/texture-level-of-detail.shader_test \
	%D%/texture-load.shader_test \
	%D%/texture-multisample.shader_test \
	%D%/texture-residency.shader_test \
	%D%/texture-sample-shapes.shader_test \
	%D%/texture-uav.shader_test \
	%D%/texture-variable-offsets.shader_test \
	%D%/uint-arithmetic.shader_test \
	%D%/undefined-operands.shader_test \
	%D%/vertex-count-limit.shader_test \
	%D%/wave-16-bit.shader_test \
	%D%/wave-64-bit.shader_test \
	%D%/wave-float.shader_test \
	%D%/wave-flow-after-loop.shader_test \
	%D%/wave-flow-ballot-loop.shader_test \
	%D%/wave-flow-break.shader_test \
	%D%/wave-flow-continue.shader_test \
	%D%/wave-flow-fallthrough.shader_test \
	%D%/wave-flow-function.shader_test \
	%D%/wave-flow-if-else.shader_test \
	%D%/wave-flow-nested-loops.shader_test \
	%D%/wave-flow-or.shader_test \
	%D%/wave-flow-return.shader_test \
	%D%/wave-flow-scalarise-nested.shader_test \
	%D%/wave-flow-scalarise.shader_test \
	%D%/wave-flow-shared-label.shader_test \
	%D%/wave-flow-switch-in-loop.shader_test \
	%D%/wave-flow-two-exits.shader_test \
	%D%/wave-helper-included.shader_test \
	%D%/wave-helper-prefixes.shader_test \
	%D%/wave-helper-reductions.shader_test \
	%D%/wave-int.shader_test \
	%D%/wave-partitions.shader_test \
	%D%/wave-uint.shader_test \
	%D%/wave-votes.shader_test

EXTRA_DIST += $(shader_tests) %D%/dxil
TEST_EXTENSIONS += .shader_test

if HAVE_VULKAN
if !HOST_WINDOWS
shader_runner = tests/shader_runner/shader_runner$(EXEEXT)

TESTS += $(shader_tests)
SHADER_TEST_LOG_COMPILER = $(shader_runner)
AM_SHADER_TEST_LOG_FLAGS = --no-dxc --strict-todo --translate-all --save-images %D%/failures

# Compiles what has no stored DXIL yet, and drops what no test uses.
update-dxil: $(shader_runner)
	rm -rf new-dxil
	$(shader_runner) --compile-only --sm-min 6.0 --save-dxil new-dxil $(srcdir)/%D%/*.shader_test
	rm -rf $(srcdir)/%D%/dxil
	mv new-dxil $(srcdir)/%D%/dxil

# Status 77 says that glslang could not take some tests.
check-reference: $(shader_runner)
	$(shader_runner) --reference $(srcdir)/%D%/*.shader_test || test $$? = 77
endif
endif

.PHONY: update-dxil check-reference
