camera { location <0, 2, -6> look_at <0, 0.5, 0> }
light_source { <4, 6, -5> color red 1 green 1 blue 1 }
plane { <0, 1, 0>, 0 pigment { checker color red 1 green 1 blue 1 color red 0.1 green 0.1 blue 0.4 } }
sphere { <0, 1, 0>, 1 pigment { color red 0.9 green 0.2 blue 0.1 } finish { phong 1 reflection 0.4 } }
sphere { <2, 0.6, -1>, 0.6 pigment { marble turbulence 0.6 } finish { phong 0.6 } }
