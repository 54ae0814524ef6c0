openapi: 3.0.3
info: {title: Plant 4 MES, version: '1.0', description: Shop floor services for moulding and assembly.}
paths:
  /presses/{id}/colour-sequence:
    post:
      summary: Order jobs light to dark to cut purge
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
                jobs:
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
                  sequence:
                    type: array
                    items: {}
                  purge_kg: {type: number}
  /po:
    post:
      summary: Raise PO to supplier
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                supplier_id: {type: string}
                lines:
                  type: array
                  items: {}
                need_by: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  po_no: {type: string}
  /lines/{id}/first-off:
    post:
      summary: Sign off first piece against golden sample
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
                inspector: {type: string}
                dims: {type: object}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  line_released: {type: boolean}
  /outbound/labels:
    post:
      summary: Buy carrier label
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                ship_to: {type: string}
                weight_kg: {type: number}
                service: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  tracking_no: {type: string}
                  label_url: {type: string}
  /alarms/{id}/ack:
    post:
      summary: Ack alarm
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
                operator: {type: string}
      responses:
        '200': {description: OK}
  /punches:
    post:
      summary: Clock in
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                badge_no: {type: string}
                ts: {type: string}
      responses:
        '200': {description: OK}
  /batches/{id}/regrind-allowance:
    get:
      summary: Max reground scrap allowed in mix
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: resin_grade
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
                  max_pct: {type: number}
  /dryers/{id}/reset-clock:
    post:
      summary: Restart resin drying after lid left open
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
                open_min: {type: integer}
                humidity: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  ready_at: {type: string}
  /sensors/{tag}/history:
    get:
      summary: Time series for a sensor
      parameters:
      - name: tag
        in: path
        required: true
        schema: {type: string}
      - name: start
        in: query
        schema: {type: string}
      - name: end
        in: query
        schema: {type: string}
      - name: step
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
                  points:
                    type: array
                    items: {}
  /moulds/{id}/cavities/{n}/block:
    post:
      summary: Blank off bad cavity and rerate cycle
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: n
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                defect: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  parts_per_hr: {type: integer}
  /stock/adjustments:
    post:
      summary: Adjust inventory count
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                sku: {type: string}
                location: {type: string}
                delta: {type: integer}
                reason: {type: string}
      responses:
        '200': {description: OK}
  /gateways:
    post:
      summary: Register IoT device
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                serial: {type: string}
                name: {type: string}
                cert: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  device_id: {type: string}
  /stock/{sku}:
    get:
      summary: On-hand qty by location
      parameters:
      - name: sku
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  locations:
                    type: array
                    items: {}
                  on_hand: {type: integer}
