import { element } from "./dom.js";

const WIDEST_PIN_KM = 30;
const LABELLED_PINS = 40;

// Leaflet draws a band across the world for a ring that crosses the 180th meridian.
function unwrapped(position) {
  if (typeof position[0][0] !== "number") return position.map(unwrapped);
  let previous = position[0][0];
  return position.map(([longitude, latitude]) => {
    previous = longitude + 360 * Math.round((previous - longitude) / 360);
    return [previous, latitude];
  });
}

export class PlaceMap {
  #map = L.map("map", { minZoom: 2, maxZoom: 14 }).setView([46.6, 2.5], 6);
  #drawn = L.featureGroup().addTo(this.#map);
  #bounds = L.latLngBounds([]);

  constructor() {
    this.#map.on("zoomend", () => this.#hideCrowdedLabels());
  }

  async drawBackground(info) {
    this.#map.createPane("outlines").style.zIndex = 100;
    this.#map.attributionControl.addAttribution("Natural Earth");
    if (info.tile_url) {
      const attribution = element("span", info.tile_attribution ?? "").innerHTML;
      L.tileLayer(info.tile_url, { attribution }).addTo(this.#map);
    }
    const renderer = L.canvas({ pane: "outlines" });
    for (const [file, layer] of [
      ["countries-50m.json", "countries"],
      ["fra.topo.json", "fra"],
    ]) {
      const topology = await (await fetch(file)).json();
      const { features } = topojson.feature(topology, topology.objects[layer]);
      for (const { geometry } of features) geometry.coordinates = unwrapped(geometry.coordinates);
      const style = {
        color: "#9aa7b3",
        weight: 1,
        fillColor: layer === "fra" ? "#fdfcf8" : "#efeee8",
        fillOpacity: 1,
      };
      L.geoJSON(features, { renderer, style, interactive: false }).addTo(this.#map);
    }
  }

  /** Each pin has a `place`, a `label`, and perhaps `posts`, `isCandidate` and `onClick`. */
  show(pins, footprints = []) {
    this.#map.invalidateSize();
    this.#drawn.clearLayers();
    this.#bounds = L.latLngBounds([]);
    for (const footprint of footprints) {
      const style = { color: "#d9480f", weight: 2, fillOpacity: 0.15, className: "footprint" };
      this.#bounds.extend(
        L.geoJSON(footprint, { style, interactive: false }).addTo(this.#drawn).getBounds(),
      );
    }
    const hasSmall = pins.some(({ place }) => place.radius_km <= WIDEST_PIN_KM);
    pins.forEach((pin, rank) => {
      const centre = L.latLng(pin.place.latitude, pin.place.longitude);
      const isArea = pin.place.radius_km > WIDEST_PIN_KM;
      this.#add(pin, centre, isArea, rank < LABELLED_PINS && !pin.isCandidate && !isArea);
      if (!footprints.length && !(isArea && hasSmall))
        this.#bounds.extend(centre.toBounds(2000 * pin.place.radius_km));
    });
    this.#hideCrowdedLabels();
  }

  // The labels are in the order of their pins, the most named first.
  #hideCrowdedLabels() {
    const shown = [];
    for (const label of document.querySelectorAll(".leaflet-tooltip-right")) {
      const box = label.getBoundingClientRect();
      const isCrowded = shown.some(
        (other) =>
          box.left < other.right &&
          other.left < box.right &&
          box.top < other.bottom &&
          other.top < box.bottom,
      );
      label.style.visibility = isCrowded ? "hidden" : "";
      if (!isCrowded) shown.push(box);
    }
  }

  fit() {
    if (this.#bounds.isValid())
      this.#map.fitBounds(this.#bounds.pad(0.15), { maxZoom: 10, animate: false });
    this.#hideCrowdedLabels();
  }

  // A department or a country is a dashed ring, which does not pass for an event at its centre.
  #add(pin, centre, isArea, isLabelled) {
    const color = pin.isCandidate ? "#6b7782" : "#1c5fa8";
    const radius = Math.min(4 + 2.5 * Math.sqrt(pin.posts ?? 2), 30);
    const shape = isArea
      ? L.circle(centre, {
          radius: 1000 * pin.place.radius_km,
          color,
          weight: 2,
          opacity: 0.5,
          dashArray: "4 7",
          fill: false,
          className: "area",
        })
      : L.circleMarker(centre, {
          radius,
          color: "white",
          weight: 1,
          fillColor: color,
          fillOpacity: 0.8,
          className: pin.isCandidate ? "candidate" : "pin",
        });
    const tooltip = isLabelled
      ? { permanent: true, direction: "right", offset: [radius - 4, 0] }
      : { direction: "top", sticky: true };
    shape.bindTooltip(element("span", pin.label), tooltip).addTo(this.#drawn);
    if (pin.onClick) shape.on("click", pin.onClick);
  }
}
