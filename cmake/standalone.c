/* Emscripten's allocator reports each growth of memory to the host through this hook. Defining it
 * here leaves the module with no imports. */
__attribute__((weak)) void emscripten_notify_memory_growth(int memory_index) { (void)memory_index; }
