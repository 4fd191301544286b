// Counts the independent sets of each graph on standard input, with handles that free themselves.
#include <fourcolor.h>

#include <iostream>
#include <memory>
#include <new>
#include <stdexcept>

namespace
{

template <typename Handle> auto own(Handle *handle, void (*release)(Handle *))
{
    if (!handle) {
        throw std::bad_alloc();
    }
    return std::unique_ptr<Handle, void (*)(Handle *)>(handle, release);
}

void count_each_graph()
{
    auto reader = own(fourcolor_reader_new(nullptr), fourcolor_reader_free);
    auto graph = own(fourcolor_instance_new(nullptr), fourcolor_instance_free);
    auto result = own(fourcolor_result_new(nullptr), fourcolor_result_free);
    if (fourcolor_instance_set_model(graph.get(), FOURCOLOR_INDEPENDENT_SETS, 0) != FOURCOLOR_OK) {
        throw std::runtime_error(fourcolor_instance_message(graph.get()));
    }

    fourcolor_status status = fourcolor_reader_open_file(reader.get(), stdin, "standard input");
    while (status == FOURCOLOR_OK &&
           (status = fourcolor_reader_next(reader.get(), graph.get())) == FOURCOLOR_OK) {
        if (fourcolor_count(graph.get(), nullptr, result.get()) != FOURCOLOR_OK) {
            throw std::runtime_error(fourcolor_result_message(result.get()));
        }
        std::cout << fourcolor_result_vertices(result.get())
                  << " vertices: " << fourcolor_result_text(result.get()) << " independent sets\n";
    }
    if (status != FOURCOLOR_END) {
        throw std::runtime_error(fourcolor_reader_message(reader.get()));
    }
}

} // namespace

int main()
{
    try {
        count_each_graph();
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
