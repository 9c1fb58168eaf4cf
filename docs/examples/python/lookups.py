"""Builds a curve, saves it where C can open it, and evaluates it on an array."""

import numpy as np

import lodge
from lodge import lookup

curves = lookup.Curves(np.float64)
water = curves.add([20, 30, 50, 100], [0.8096, 0.3756, 0.2269, 0.1707], law="log-log")
lodge.save("scene.lodge", {"attenuations": curves})

opened = lookup.Curves.from_group(lodge.open("scene.lodge")["attenuations"])
print(opened.evaluate(water, [30, 40, 500]).round(4))

names = lookup.TextMaps()
names.add(["water"], [water])
members = {
    "attenuations": lodge.declare(curves, key="Attenuations", attrs={"values": "cm^2/g"}),
    "names": lodge.declare(names, key="Names", into="Attenuations"),
}
lodge.save("scene.lodge", members)
