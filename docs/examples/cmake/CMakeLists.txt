cmake_minimum_required(VERSION 3.13)
project(count C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FOURCOLOR REQUIRED IMPORTED_TARGET fourcolor>=1.0)

add_executable(count ../count.c)
target_link_libraries(count PRIVATE PkgConfig::FOURCOLOR)
