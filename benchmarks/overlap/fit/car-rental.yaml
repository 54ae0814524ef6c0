openapi: 3.0.3
info: {title: Roadie Counter, version: '1.0', description: Branch and fleet backend.}
paths:
  /bookings:
    post:
      summary: make a reservation
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                class: {type: string}
                pickup: {type: string}
                return: {type: string}
                driver: {type: string}
      responses:
        '200': {description: OK}
  /cars/{id}/position:
    get:
      summary: latest gps fix of a vehicle
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /cars/{id}/misfuel:
    post:
      summary: ground a car filled with wrong fuel and price the drain
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                litres: {type: number}
                engine_started: {type: boolean}
      responses:
        '200': {description: OK}
  /deposits/{id}/take:
    post:
      summary: capture held funds
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                amount: {type: number}
      responses:
        '200': {description: OK}
  /fleet/drift-back:
    post:
      summary: pick one-way cars to offer at 1 euro to get them home
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                branch: {type: string}
                week: {type: string}
      responses:
        '200': {description: OK}
  /availability:
    get:
      summary: cars free for given dates, with prices
      parameters:
      - name: branch
        in: query
        schema: {type: string}
      - name: pickup
        in: query
        schema: {type: string}
      - name: return
        in: query
        schema: {type: string}
      responses:
        '200': {description: OK}
  /cars/{id}/buyback-cutoff:
    get:
      summary: last day to rent before the maker's buyback mileage cap
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /fines/{id}/name-driver:
    post:
      summary: shift a speeding notice to whoever had the car
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                offence_time: {type: string}
                plate: {type: string}
      responses:
        '200': {description: OK}
  /returns/{ref}/new-damage:
    post:
      summary: decide which scratches are new and beyond fair wear
      parameters:
      - name: ref
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                marks:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /deposits:
    post:
      summary: hold an amount on a card
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                card_token: {type: string}
                amount: {type: number}
      responses:
        '200': {description: OK}
  /licences/scan:
    post:
      summary: pull text fields from an id photo
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                image: {type: string}
      responses:
        '200': {description: OK}
  /vin/{vin}:
    get:
      summary: make, model and year from a vin
      parameters:
      - name: vin
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /bookings/{ref}:
    delete:
      summary: cancel reservation
      parameters:
      - name: ref
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
