// One module, bound by each of two tools. planted.pyi is wrong about each name that says so.

#ifdef WITH_NANOBIND
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
namespace py = nanobind;
using Rows = py::ndarray<const double, py::shape<-1, 3>>;
#define MODULE(m) NB_MODULE(with_nanobind, m)
#define def_readwrite def_rw
#else
#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
namespace py = pybind11;
using Rows = py::array_t<double>;
#define MODULE(m) PYBIND11_MODULE(with_pybind11, m)
#endif

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <thread>

using namespace py::literals;
using std::string;

namespace {

enum class Side { left, right };
struct Leaf {};
struct Secret {};
struct Tree {
  string name;
};

int calls_before = 0;

}  // namespace

MODULE(m) {
  py::enum_<Side>(m, "Side", "One of two.").value("left", Side::left).value("right", Side::right);
  py::class_<Leaf>(m, "Leaf").def("wrong_result", [](const Leaf&) { return "text"; });
  py::class_<Secret>(m, "Secret").def("unreached", [](const Secret&) {});
  py::class_<Tree>(m, "Tree", "A tree.")
      .def(py::init<string>(), "name"_a, "Plant it.\n\n:param name: What to call it.")
      .def_readwrite("name", &Tree::name)
      .def_readwrite("wrong_setter", &Tree::name)
      .def("leaves", [](const Tree&) { return std::vector<Leaf>(1); })
      .def_static("usual", [] { return Tree{"oak"}; });

  // Their TypeErrors are for values, which no stub can tell.
  m.def("size", [](std::size_t n) { return n; }, "n"_a.noconvert() = 2, "Give n.");
  m.def("triple", [](std::array<string, 3> words) { return words[0]; }, "words"_a);
  m.def(
      "rows",
      [](Rows x) {
        if (x.ndim() != 2 || x.shape(1) != 3) throw py::type_error("three columns");
        return x.shape(0);
      },
      "x"_a.noconvert());
  m.def("choose", [](Side side) { return side; }, "side"_a.noconvert() = Side::left);
  m.def("choose", [](const string& word) { return word; }, "word"_a);
  m.def(
      "apply", [](const std::function<string(string)>& f) { return f ? f("a") : "a"; },
      "f"_a.none());
  m.def("table", [] { return std::map<string, int>{{"a", 1}}; });
  m.def(
      "password",
      [](const string& word) {
        if (word != "open sesame") throw std::invalid_argument("no");
        return word;
      },
      "word"_a);
  m.def(
      "spell",
      [](const string& word) {
        if (word != "abracadabra") throw std::invalid_argument("no");
        return word;
      },
      "word"_a);
  m.def("write", [](const string& file) { std::ofstream(file) << "text"; }, "file"_a);
  m.def("greedy", [] { return std::vector<char>(std::size_t{3} << 30).size(); });
  // Its crash does not come again when the call is alone.
  m.def(
      "flaky",
      [](const string&) {
        if (calls_before++) std::abort();
      },
      "word"_a);

  m.def("too_wide", [](const string& word) { return word; }, "word"_a);
  m.def("too_wide_too", [](const string& word) { return word; }, "word"_a);
  m.def("too_narrow", [](double x) { return x; }, "x"_a);
  m.def("never_right", [](const string& word) { return word; }, "word"_a);
  m.def("no_keyword", [](const string& word) { return word; });
  m.def("no_default", [](const string& word) { return word; }, "word"_a);
  m.def("may_be_none", [] { return std::optional<int>(); });
  m.def("not_array_like", [](Rows x) { return x.ndim(); }, "x"_a.noconvert());
  m.def("crash", [](int n) { return n < 0 ? std::abort(), 0 : n; }, "n"_a.noconvert());
  m.def("hang", [] { std::this_thread::sleep_for(std::chrono::hours(1)); });
  for (const char* name : {"not_in_stub", "not_python", "unresolved", "vague"}) m.def(name, [] {});
}
