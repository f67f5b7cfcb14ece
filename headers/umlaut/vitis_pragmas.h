// `#pragma HLS`, the labels of loops, and Xilinx's attributes for OpenCL.
// This declares nothing, so it suits each version of C and C++.
//
// The IR is that of the open front end of Vitis HLS 2020.2. What Vitis passes over draws a warning here.
#if defined(__UMLAUT__) && !defined(UMLAUT_VITIS_PRAGMAS_H)
#define UMLAUT_VITIS_PRAGMAS_H

#pragma umlaut namespace AP = HLS
#pragma umlaut namespace AUTOPILOT = HLS

// A CPU has no use for the pragmas or for bundles. There a source is to do what it does with any other compiler.
#ifdef __UMLAUT_CPU__
#pragma umlaut pragma HLS =
#pragma umlaut attribute vitis::bundle(all...) =
#pragma umlaut attribute vitis::kept(all...) =
#else
#pragma umlaut attribute vitis::bundle(tag, object, operands...) = on sideeffect { \
    llvm::call::bundle(tag, object, operands...), \
    llvm::call::attribute::named("xlx.port.bitwidth", umlaut::bits(object)), \
    llvm::call::attribute::nounwind, llvm::call::attribute::memory(inaccessiblemem: readwrite) }
#pragma umlaut attribute vitis::kept(what, options...) = \
    on function llvm::module::metadata("xlx.pragmas", what, umlaut::subject(), options...), \
    umlaut::check::warning("there is no IR for '", what, "' here; it is kept in '!xlx.pragmas'")
#endif

#pragma umlaut attribute vitis::top = llvm::function::attribute::named("fpga.top.func", umlaut::subject()), \
    llvm::function::attribute::named("fpga.demangled.name", umlaut::subject())
#pragma umlaut attribute vitis::misplaced(what, place) = \
    umlaut::check::warning("'", what, "' has no effect: it must stand directly in the braces of ", place)
#pragma umlaut attribute vitis::unread(is_given, option) = \
    if (is_given) umlaut::check::warning("the option '", option, "' has no effect here")

// What both the pragmas and OpenCL's attributes stand for. Most depend on what they stand on.
#pragma umlaut attribute vitis::pipeline(interval, rewind, style) on loop = llvm::metadata::loop::named( \
    "llvm.loop.pipeline.enable", umlaut::i32(interval), umlaut::i1(rewind), umlaut::i8(style))
#pragma umlaut attribute vitis::pipeline(interval, rewind, style) on function = vitis::unread(rewind, "rewind"), \
    llvm::function::attribute::named("fpga.static.pipeline", {umlaut::i32(interval), ".", umlaut::i32(style)})
#pragma umlaut attribute vitis::pipeline(interval, rewind, style) = vitis::misplaced("pipeline", "a loop or a function")
#pragma umlaut attribute vitis::dataflow(is_local) on loop = \
    llvm::metadata::loop::named("llvm.loop.dataflow.enable", umlaut::i1(is_local))
#pragma umlaut attribute vitis::dataflow(is_local) on function = \
    llvm::function::attribute::named("fpga.dataflow.func", umlaut::i32(is_local)), llvm::function::attribute::noinline
#pragma umlaut attribute vitis::dataflow(is_local) = vitis::misplaced("dataflow", "a loop or a function")
#pragma umlaut attribute vitis::property(what, name, operands...) on loop = \
    llvm::metadata::loop::named(name, operands...)
#pragma umlaut attribute vitis::property(what, name, operands...) = vitis::misplaced(what, "a loop")
#pragma umlaut attribute vitis::unroll(factor, skip_exit_check) = \
    if (factor == 1) vitis::property("unroll", "llvm.loop.unroll.disable") \
    else if (factor == 0) vitis::property("unroll", "llvm.loop.unroll.full") \
    else if (skip_exit_check) vitis::property("unroll", "llvm.loop.unroll.withoutcheck", factor) \
    else vitis::property("unroll", "llvm.loop.unroll.count", factor)
#pragma umlaut attribute vitis::trip_count(least, most, usual) = \
    umlaut::check::that(least <= usual && usual <= most, "a trip count needs min <= avg <= max, not ", least, ", ", \
        usual, \
                        " and ", most), \
    vitis::property("loop_tripcount", "llvm.loop.tripcount", least, most, usual)
#pragma umlaut attribute vitis::latency(least, most) on loop = \
    llvm::metadata::loop::named("llvm.loop.latency", least, most)
#pragma umlaut attribute vitis::latency(least, most) on function = \
    llvm::function::attribute::named("fpga.latency", {least, ".", most})
#pragma umlaut attribute vitis::latency(least, most) = vitis::kept("latency", "min", least, "max", most)
#pragma umlaut attribute vitis::spread(tag, array, kind, factor, dimension) = \
    umlaut::check::that(kind == 2 || factor > 0, "a cyclic or block partition needs a positive 'factor'"), \
    vitis::bundle(tag, array, umlaut::i32(kind), umlaut::i32(kind == 2 ? 0 : factor), umlaut::i32(dimension))

#ifndef __UMLAUT_CPU__
// Loops and functions.
#pragma umlaut label(name) on loop = default llvm::metadata::loop::named("llvm.loop.name", name)

#pragma umlaut pragma HLS pipeline(II: int(-1) = -1, off: flag, rewind: flag, style: {stp, flp, frp} = -1, \
                                   enable_flush: flag) = \
    vitis::pipeline(off ? 0 : II, rewind, enable_flush ? 1 : style)

#pragma umlaut pragma HLS dataflow(disable_start_propagation: flag, interval: int = -1) = \
    vitis::dataflow(disable_start_propagation), vitis::unread(interval != -1, "interval")

#pragma umlaut pragma HLS unroll(factor: int(0) = 0, skip_exit_check: flag, off: flag, complete: flag, region: flag) = \
    vitis::unroll(off ? 1 : factor, skip_exit_check), vitis::unread(region, "region")
#pragma umlaut pragma HLS loop_tripcount(min: int(0) = 0, max: int(0), avg: int(0) = (min + max) / 2) = \
    vitis::trip_count(min, max, avg)
#pragma umlaut pragma HLS loop_flatten(off: flag) = vitis::property("loop_flatten", "llvm.loop.flatten.enable", !off)

#pragma umlaut pragma HLS latency(min: int(0) = 0, max: int(0) = 65535) = \
    umlaut::check::that(min <= max, "a latency needs min <= max, not ", min, " and ", max), vitis::latency(min, max)

// A function with `dataflow` is not inlined, whatever else it says.
#pragma umlaut pragma HLS inline(off: flag, recursive: flag, type: {self, all, region} = self) = on function { \
    if (off) llvm::function::attribute::noinline, \
    if (recursive) llvm::function::attribute::named("fpga.recursive.inline") \
    else if (type != 0) llvm::function::attribute::named(off ? "fpga.region.inline.off" : "fpga.region.inline") \
    else if (!off) default llvm::function::attribute::alwaysinline }

#pragma umlaut attribute vitis::switched(what, name, on) on function = \
    llvm::function::attribute::named(name, umlaut::i32(on))
#pragma umlaut attribute vitis::switched(what, name, on) = vitis::kept(what, on)
#pragma umlaut pragma HLS loop_merge(force: flag) = vitis::switched("loop_merge", "fpga.mergeloop", force)
#pragma umlaut pragma HLS expression_balance(off: flag) = \
    vitis::switched("expression_balance", "fpga.exprbalance.func", !off)
#pragma umlaut pragma HLS top = on function vitis::top
#pragma umlaut pragma HLS top(name: name) = on function llvm::function::attribute::named("fpga.top.func", name)

// The ports of the top function. An integer that is not given is -1.
#pragma umlaut pragma HLS interface(mode: {m_axi}, port...: object, bundle: name = "", name: name = "", \
    offset: {off = "off", slave = "slave", direct = "direct"} = "", depth: i64(-1) = -1, \
    num_read_outstanding: i64(-1) = -1, num_write_outstanding: i64(-1) = -1, max_read_burst_length: i64(-1) = -1, \
    max_write_burst_length: i64(-1) = -1, latency: i64(-1) = -1, max_widen_bitwidth: i64(-1) = -1, \
    channel: int(-1) = -1, register: flag) = \
    vitis::bundle("xlx_m_axi", port, umlaut::chars(bundle), depth, umlaut::chars(offset), umlaut::chars(name), \
                  num_read_outstanding, num_write_outstanding, max_read_burst_length, max_write_burst_length, latency, \
                  max_widen_bitwidth)..., \
    if (channel != -1) vitis::kept("interface channel", #port, channel), vitis::unread(register, "register")
#pragma umlaut pragma HLS interface(mode: {s_axilite}, port...: object, bundle: name = "", name: name = "", \
    offset: i64(-1) = -1, register: flag, clock: name = "", storage_impl: name = "", autorestart: flag, \
    depth: i64(-1) = -1) = \
    vitis::bundle("xlx_s_axilite", port, umlaut::chars(bundle), offset, register, umlaut::chars(name), \
                  umlaut::chars(clock), umlaut::chars(storage_impl))..., \
    if (autorestart) vitis::kept("interface autorestart"), vitis::unread(depth != -1, "depth")
#pragma umlaut pragma HLS interface(mode: {axis}, port...: object, bundle: name = "", name: name = "", \
    register_mode: {forward, reverse, both, off} = both, register: flag = register_mode != 3, depth: i64(-1) = 0) = \
    vitis::bundle("xlx_axis", port, register, umlaut::i64(register_mode), depth, umlaut::chars(name), \
        umlaut::chars(bundle))...
#pragma umlaut pragma HLS interface(mode: {ap_fifo}, port...: object, name: name = "", register: flag, \
        depth: i64(-1) = -1) = \
    vitis::bundle("xlx_ap_fifo", port, register, umlaut::chars(name), depth)...
#pragma umlaut pragma HLS interface(mode: {ap_none = "xlx_ap_none", ap_ack = "xlx_ap_ack", ap_vld = "xlx_ap_vld", \
                                           ap_ovld = "xlx_ap_ovld", ap_hs = "xlx_ap_hs", ap_stable = "xlx_ap_stable"}, \
    port...: object, name: name = "", register: flag, depth: i64(-1) = -1, interrupt: int(-1) = -1, direct_io: flag) = \
    vitis::bundle(mode, port, register, umlaut::chars(name))..., vitis::unread(depth != -1, "depth"), \
    if (interrupt != -1) vitis::kept("interface interrupt", #port, interrupt), \
    if (direct_io) vitis::kept("interface direct_io", #port)
#pragma umlaut pragma HLS interface(mode: {ap_memory = "xlx_ap_memory", bram = "xlx_bram"}, port...: object, \
    name: name = "", latency: i64(-1) = -1, depth: i64(-1) = -1, direct_io: flag, address_mode: {byte, word} = -1, \
    storage_type: {ram_1wnr = 206, ram_1p = 207, ram_2p = 208, ram_t2p = 210, ram_s2p = 211, rom_1p = 213, \
        rom_np = 215, \
                   rom_2p = 216} = -1) = \
    vitis::bundle(mode, port, umlaut::i64(storage_type == -1 ? -1 : 666), umlaut::i64(storage_type), latency, \
                  umlaut::chars(name), depth, umlaut::chars(#storage_type))..., \
    if (address_mode != -1) vitis::kept("interface address_mode", #port, #address_mode), \
    if (direct_io) vitis::kept("interface direct_io", #port)
#pragma umlaut pragma HLS interface(mode: {ap_ctrl_hs = "xlx_ap_ctrl_hs", ap_ctrl_none = "xlx_ap_ctrl_none", \
                                           ap_ctrl_chain = "xlx_ap_ctrl_chain"}, \
    port: object, name: name = "", bundle: name = "", register: flag, autorestart: flag) = \
    umlaut::check::that(umlaut::in(#port, "return"), "the mode ", #mode, " is for 'port=return'"), \
    vitis::bundle(mode, port, umlaut::chars(name)), if (autorestart) vitis::kept("interface autorestart"), \
    vitis::unread(!umlaut::in(bundle, ""), "bundle"), vitis::unread(register, "register")

// Variables.
#pragma umlaut pragma HLS array_partition(variable...: object, type: {cyclic, block, complete} = complete, \
                                          factor: int(0) = 0, dim: int(0) = 1, dynamic: flag, off: flag) = \
    if (off) vitis::kept("array_partition off", #variable) \
    else vitis::spread("xlx_array_partition", variable, type, factor, dim)..., \
    if (dynamic) vitis::kept("array_partition dynamic", #variable)
#pragma umlaut pragma HLS array_reshape(variable...: object, type: {cyclic, block, complete} = complete, \
                                        factor: int(0) = 0, dim: int(0) = 1, object: flag, off: flag) = \
    if (off) vitis::kept("array_reshape off", #variable) \
    else vitis::spread("xlx_array_reshape", variable, object ? 2 : type, factor, object ? 0 : dim)...

#pragma umlaut pragma HLS stream(variable...: object, depth: int(-1) = 0, off: flag, \
                                 type: {fifo, pipo, shared, unsync} = umlaut::i32(off), dim: int = -1) = \
    if (type == 0) vitis::bundle("xlx_reqd_pipe_depth", variable, depth)... \
    else vitis::bundle("xcl_fpga_pipo_depth", variable, depth, umlaut::i32(type))..., vitis::unread(dim != -1, "dim")
#pragma umlaut pragma HLS stable(variable...: object) = vitis::bundle("stable", variable)...
#pragma umlaut pragma HLS stable_content(variable...: object) = vitis::bundle("stable_content", variable)...
#pragma umlaut pragma HLS shared(variable...: object) = vitis::bundle("shared", variable)...
#pragma umlaut pragma HLS disaggregate(variable...: object) = vitis::bundle("disaggr", variable)...
#pragma umlaut pragma HLS aggregate(variable...: object, compact: {none, bit, byte, auto} = auto) = \
    vitis::bundle("aggregate", variable, umlaut::i64(compact))...
#pragma umlaut pragma HLS reset(variable...: object, off: flag) = vitis::bundle("xlx_reset", variable, !off)...
#pragma umlaut pragma HLS function_instantiate(variable...: object) = \
    { on object(variable) llvm::parameter::attribute::named("fpga.func.instantiate") }...
#pragma umlaut pragma HLS dependence(variable...: object = {}, class: {array = 1, pointer = 2} = 0, \
    type: {intra, inter} = inter, direction: {raw, war, waw} = -1, distance: int = 0, dependent: {false, true} = \
    false) = \
    vitis::bundle("fpga.dependence", variable, class, dependent, umlaut::i32(direction), distance, type)..., \
    if (sizeof...(variable) == 0) \
      vitis::bundle("fpga.dependence", 0, class, dependent, umlaut::i32(direction), distance, type)

// The kinds of memory, by their ports and what they are made of, as Vitis numbers them. 666 is the operation of all.
#pragma umlaut attribute vitis::storage(kind, latency, arrays...) = \
    vitis::bundle("xlx_bind_storage", arrays, 666, kind, latency)...
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {fifo}, \
    impl: {auto = 204, autosrl = 204, memory = 7, bram = 8, lutram = 9, srl = 10, uram = 11} = auto) = \
    vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {ram_1p}, \
    impl: {auto = 207, bram = 18, lutram = 19, uram = 20} = auto) = vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {ram_1wnr}, \
    impl: {auto = 206, lutram = 138, bram = 139, uram = 140} = auto) = vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {ram_2p}, \
    impl: {auto = 208, bram = 22, lutram = 23, uram = 24} = auto) = vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {ram_s2p}, \
    impl: {auto = 211, bram = 25, bram_ecc = 26, lutram = 27, uram = 28, uram_ecc = 29} = auto) = \
    vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {ram_t2p}, \
    impl: {auto = 210, bram = 30, uram = 31} = auto) = vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {rom_1p}, \
    impl: {auto = 213, bram = 33, lutram = 34} = auto) = vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {rom_2p}, \
    impl: {auto = 216, bram = 36, lutram = 37} = auto) = vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS bind_storage(variable...: object, latency: int(-1) = -1, type: {rom_np}, \
    impl: {auto = 215, bram = 38, lutram = 39} = auto) = vitis::storage(impl, latency, variable...)
#pragma umlaut pragma HLS resource(variable...: object, latency: int(-1) = -1, core: {fifo = 7, fifo_bram = 8, \
    fifo_lutram = 9, fifo_srl = 10, ram_1p = 17, ram_1p_bram = 18, ram_1p_lutram = 19, ram_1p_uram = 20, ram_2p = 21, \
    ram_2p_bram = 22, ram_2p_lutram = 23, ram_2p_uram = 24, ram_s2p_bram = 25, ram_s2p_lutram = 27, ram_s2p_uram = 28, \
    ram_t2p_bram = 30, ram_t2p_uram = 31, rom_1p = 32, rom_1p_bram = 33, rom_1p_lutram = 34, rom_2p = \
    35, rom_2p_bram = 36, \
    rom_2p_lutram = 37, rom_np_bram = 38, rom_np_lutram = 39}) = vitis::storage(core, latency, variable...)

// These have no IR in that release, or need an intrinsic that only its LLVM has. An object is kept as its name and
// size.
#pragma umlaut attribute vitis::kept_for(what, name, object, options...) = \
    vitis::kept(what, "variable", name, "bits", umlaut::bits(object), options...)
#pragma umlaut pragma HLS resource(variable...: object, latency: int(-1) = -1, core: name, metadata: name = "", \
    ecc_mode: {none, encode, decode, both} = none, memory: {auto, distribute, block, uram} = auto) = \
    vitis::kept_for("resource", #variable, variable, "core", core, "latency", latency, "metadata", metadata, \
                    "ecc_mode", #ecc_mode, "memory", #memory)...
#pragma umlaut pragma HLS bind_op(variable...: object, op: name, impl: name = "", latency: int(-1) = -1) = \
    vitis::kept_for("bind_op", #variable, variable, "op", op, "impl", impl, "latency", latency)...
#pragma umlaut pragma HLS cache(port...: object, lines: int(0) = 1, depth: int(0) = 0, ports: int(1) = 1, \
                                l2_lines: int(0) = 0, write_mode: {write_back, write_through} = write_back) = \
    vitis::kept_for("cache", #port, port, "lines", lines, "depth", depth, "ports", ports, "l2_lines", l2_lines, \
                    "write_mode", #write_mode)...
#pragma umlaut pragma HLS array_stencil(variable...: object, off: flag) = \
    vitis::kept_for("array_stencil", #variable, variable, "off", off)...
#pragma umlaut pragma HLS alias(ports...: object, offset...: i64(0) = {}, distance: i64(0) = -1) = \
    vitis::kept("alias", "ports", {#ports...}, "bits", {umlaut::bits(ports)...}, "offset", {offset...}, "distance", \
        distance)
#pragma umlaut pragma HLS data_pack(variable...: object, instance: name = "", \
        byte_pad: {field_level, struct_level} = -1) = \
    vitis::kept_for("data_pack", #variable, variable, "instance", instance, "byte_pad", #byte_pad)...
#pragma umlaut pragma HLS array_map(variable...: object, instance: name = "", \
        mode: {horizontal, vertical} = horizontal, \
                                    offset: int = -1) = \
    vitis::kept_for("array_map", #variable, variable, "instance", instance, "mode", #mode, "offset", offset)...
#pragma umlaut pragma HLS performance(target_ti = 0, target_tl = 0, assume_ti = 0, assume_tl = 0, \
                                      unit: {cycle, sec} = cycle, scope: {loop, region} = loop) = \
    vitis::kept("performance", "target_ti", target_ti, "target_tl", target_tl, "assume_ti", assume_ti, \
                "assume_tl", assume_tl, "unit", #unit, "scope", #scope)
#pragma umlaut pragma HLS allocation(type: {function, operation, core} = function, instances..., limit: int(0)) = \
    vitis::kept("allocation", "type", #type, "instances", #instances, "limit", limit)
#pragma umlaut pragma HLS occurrence(cycle: int(0) = 1, off: flag) = vitis::kept("occurrence", "cycle", off ? 1 : cycle)
#pragma umlaut pragma HLS protocol(mode: {floating, fixed} = floating) = vitis::kept("protocol", "mode", #mode)
#endif

// OpenCL's spellings, which Vitis takes in C++ too.
#pragma umlaut attribute xcl_pipeline_loop(II: int(-1) = -1) on loop = vitis::pipeline(II, 0, -1)
#pragma umlaut attribute xcl_pipeline_workitems(II: int(-1) = -1) on function = vitis::pipeline(II, 0, 0)
#pragma umlaut attribute xcl_pipeline_workitems(II: int(-1) = -1) on statement = \
    vitis::kept("xcl_pipeline_workitems", II)
#pragma umlaut attribute xcl_dataflow(start: {start_propagation, disable_start_propagation} = 0) = \
    vitis::dataflow(start)
#pragma umlaut attribute xcl_loop_tripcount(min: int(0), max: int(0), avg: int(0) = (min + max) / 2) on loop = \
    vitis::trip_count(min, max, avg)
#pragma umlaut attribute xcl_flatten_loop(off: bool = 0) on loop = \
    llvm::metadata::loop::named("llvm.loop.flatten.enable", !off)
#pragma umlaut attribute xcl_latency(min: int(0), max: int(0)) = vitis::latency(min, max)
#ifdef __OPENCL_C_VERSION__
// Unlike clang's own, this may stand before the loop's label, and alone it unrolls in full.
#pragma umlaut attribute opencl_unroll_hint(factor: int(0) = 0) on loop = vitis::unroll(factor, 0)
#endif
#pragma umlaut attribute xcl_region(name: name) on loop = llvm::metadata::loop::named("llvm.loop.name", name)
#pragma umlaut attribute xcl_array_partition(type: {complete = 2} = complete, dim: int(0) = 1) = \
    vitis::spread("xlx_array_partition", umlaut::subject(), type, 0, dim)
#pragma umlaut attribute xcl_array_partition(type: {cyclic, block}, factor: int(1), dim: int(0) = 1) = \
    vitis::spread("xlx_array_partition", umlaut::subject(), type, factor, dim)
#pragma umlaut attribute xcl_array_reshape(type: {complete = 2} = complete, dim: int(0) = 1) = \
    vitis::spread("xlx_array_reshape", umlaut::subject(), type, 0, dim)
#pragma umlaut attribute xcl_array_reshape(type: {cyclic, block}, factor: int(1), dim: int(0) = 1) = \
    vitis::spread("xlx_array_reshape", umlaut::subject(), type, factor, dim)
#pragma umlaut attribute xcl_reqd_pipe_depth(depth: int(0)) on parameter = \
    llvm::parameter::attribute::named("xcl.reqd.pipe.depth", depth)
#pragma umlaut attribute xcl_reqd_pipe_depth(depth: int(0)) on variable = \
    llvm::variable::metadata::named("xilinx.attributes", {"xcl_reqd_pipe_depth", depth})
#pragma umlaut attribute xcl_max_work_group_size(x: int(1), y: int(1) = 1, z: int(1) = 1) on function = \
    llvm::function::metadata::named("xcl_max_work_group_size", x, y, z)
#pragma umlaut attribute xcl_zero_global_work_offset on function = \
    llvm::function::metadata::named("xcl_zero_global_work_offset")
#pragma umlaut attribute xcl_dependence(variable: name = "", class: name = "", type: name = "", direction: name = "", \
                                        distance: int = 0, dependent: name = "") on loop = \
    vitis::kept("xcl_dependence", "variable", variable, "class", class, "type", type, "direction", direction, \
                "distance", distance, "dependent", dependent)
#pragma umlaut attribute xcl_single_workitem on statement = vitis::kept("xcl_single_workitem")
#pragma umlaut attribute xcl_unroll_workitems(factor: int(0) = 0) on statement = \
    vitis::kept("xcl_unroll_workitems", factor)

// The later SYCL headers of triSYCL, which put clang's `annotate` on their helpers.
#pragma umlaut annotation xilinx_pipeline(II: int(-1), rewind: bool, style: int(-1, 2)) = \
    on loop llvm::metadata::loop::named("llvm.loop.pipeline.enable", II, rewind, umlaut::i2(style))
#pragma umlaut annotation xilinx_dataflow = on loop llvm::metadata::loop::named("llvm.loop.dataflow.enable")
#pragma umlaut annotation xilinx_unroll(factor: int(0), checked: bool) = on loop { \
    if (factor == 0) llvm::metadata::loop::unroll::full \
    else llvm::metadata::loop::named(checked ? "llvm.loop.unroll.count" : "llvm.loop.unroll.withoutcheck", factor) }
#pragma umlaut attribute vitis::at_array(tag) = umlaut::marker::argument(0), umlaut::marker::through_helpers, \
    llvm::call::bundle(tag, umlaut::arg(0), umlaut::i32(umlaut::arg(1)), umlaut::i32(umlaut::arg(2)), \
        umlaut::i32(umlaut::arg(3)))
#pragma umlaut annotation xilinx_partition_array = vitis::at_array("xlx_array_partition")
#pragma umlaut annotation xilinx_bind_storage = vitis::at_array("xlx_bind_storage")
#pragma umlaut annotation vitis_kernel on function = vitis::top
#pragma umlaut annotation xilinx_kernel_property(name, payload...) = \
    umlaut::check::warning("this property of a kernel has no effect; use the decorators of <umlaut/xilinx_fpga.hpp>")

#endif
