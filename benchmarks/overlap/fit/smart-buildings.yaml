openapi: 3.0.3
info: {title: Building Ops, version: '1.0', description: Controls and tenant services for the managed estate.}
paths:
  /alert-rules:
    post:
      summary: Alert when a metric crosses a threshold
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                metric: {type: string}
                threshold: {type: number}
                notify: {type: string}
      responses:
        '200': {description: OK}
  /chillers/lead-rotation:
    post:
      summary: Rotate the lead chiller
      description: Evens out run hours across the plant.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  lead: {type: string}
  /devices:
    get:
      summary: List connected devices
      parameters:
      - name: building
        in: query
        schema: {type: string}
      - name: type
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  id: {type: string}
                  name: {type: string}
                  online: {type: boolean}
  /doors/{id}/unlock:
    post:
      summary: Unlock a door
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
                seconds: {type: integer}
      responses:
        '200': {description: OK}
  /facade/cradle-window:
    get:
      summary: When the window cleaning cradle may run
      description: Combines gust limits with tenant privacy hours.
      parameters:
      - name: elevation
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  slots:
                    type: array
                    items: {}
  /lifts/{id}/move-in-mode:
    post:
      summary: Give a lift over to a tenant's movers once padding is fitted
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
                tenant: {type: string}
                floors:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /lights/{id}:
    put:
      summary: Switch or dim a light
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
                'on': {type: boolean}
                brightness: {type: integer}
      responses:
        '200': {description: OK}
  /outdoor/air:
    get:
      summary: Outdoor air quality
      parameters:
      - name: lat
        in: query
        schema: {type: number}
      - name: lng
        in: query
        schema: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  aqi: {type: integer}
                  pm25: {type: number}
  /rooms/{id}/bookings:
    post:
      summary: Put a meeting in a room's calendar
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
                title: {type: string}
                start: {type: string}
                end: {type: string}
                attendees:
                  type: array
                  items: {}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  eventId: {type: string}
  /sensors/{id}/series:
    get:
      summary: Sensor readings over time
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: start
        in: query
        schema: {type: string}
      - name: end
        in: query
        schema: {type: string}
      - name: interval
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  timestamp: {type: string}
                  value: {type: number}
  /tenants/{id}/after-hours/apportion:
    post:
      summary: Split out-of-hours cooling between tenants sharing a riser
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
                month: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  shares:
                    type: array
                    items: {}
  /thermostats/{id}/target:
    put:
      summary: Set target temperature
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
                celsius: {type: number}
      responses:
        '200': {description: OK}
  /water/dead-legs/flush-round:
    post:
      summary: Plan flushing of little-used taps
      description: Legionella control for floors that stood empty.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                idleDays: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  outlets:
                    type: array
                    items: {}
