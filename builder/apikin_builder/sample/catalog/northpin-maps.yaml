openapi: 3.0.3
info:
  title: Northpin Maps
  version: 3.1.0
  description: Geocoding, road routes and nearby places from one street map.
  x-providerName: northpin.example.org
  x-apisguru-categories:
  - maps
servers:
- url: https://northpin.example.org/v3
security:
- apiKey: []
paths:
  /geocode:
    get:
      operationId: geocodeAddress
      summary: Geocode an address
      description: Convert a street address to latitude and longitude coordinates.
      tags:
      - maps
      parameters:
      - name: address
        in: query
        schema:
          type: string
      - name: country
        in: query
        schema:
          type: string
      responses:
        '200':
          description: The coordinates.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Coordinates'
  /addresses/nearest:
    get:
      operationId: reverseGeocode
      summary: Find the address at a location
      description: Return the street address nearest to a point on the map.
      tags:
      - maps
      parameters:
      - name: coordinates
        in: query
        schema:
          type: string
      responses:
        '200':
          description: The address.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Address'
  /routes:
    get:
      operationId: planRoute
      summary: Plan a route
      description: Find the fastest driving route from an origin to a destination.
      tags:
      - maps
      parameters:
      - name: origin
        in: query
        schema:
          type: string
      - name: destination
        in: query
        schema:
          type: string
      responses:
        '200':
          description: The route.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Route'
  /places:
    get:
      operationId: findPlaces
      summary: Find nearby places
      description: List shops, parks and other places within a radius of a location.
      tags:
      - maps
      parameters:
      - name: coordinates
        in: query
        schema:
          type: string
      - name: radius
        in: query
        schema:
          type: string
      responses:
        '200':
          description: The place.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Place'
components:
  securitySchemes:
    apiKey:
      type: apiKey
      in: header
      name: X-Api-Key
  schemas:
    Coordinates:
      type: object
      properties:
        latitude:
          type: number
        longitude:
          type: number
    Address:
      type: object
      properties:
        street:
          type: string
        city:
          type: string
        postcode:
          type: string
        country:
          type: string
    Route:
      type: object
      properties:
        distance:
          type: number
        duration:
          type: number
        directions:
          type: string
    Place:
      type: object
      properties:
        name:
          type: string
        address:
          type: string
        distance:
          type: number
