openapi: 3.0.3
info: {title: Forkrun Dispatch, version: '1.0'}
paths:
  /rpc/spillFault:
    post:
      operationId: apportionSpillBlame
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                orderId: {type: string}
                sealIntact: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  kitchenShare: {type: number}
                  riderShare: {type: number}
  /rpc/refundDiner:
    post:
      operationId: refundDiner
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                paymentId: {type: string}
                amount: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  refundId: {type: string}
  /rpc/rescueMeal:
    post:
      operationId: offerAbandonedMealToNeighbours
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                orderId: {type: string}
                stillHotUntil: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  offersSent: {type: integer}
  /rpc/bagStack:
    post:
      operationId: checkHotAndFrozenCanShareBag
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                orderIds:
                  type: array
                  items: {}
                bagType: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  ok: {type: boolean}
  /rpc/sogginess:
    post:
      operationId: predictSogginessOnArrival
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                dishId: {type: string}
                packaging: {type: string}
                rideMinutes: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  score: {type: number}
  /rpc/cancelOrder:
    post:
      operationId: cancelOrder
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                orderId: {type: string}
                reason: {type: string}
      responses:
        '200': {description: OK}
  /rpc/newPromoCode:
    post:
      operationId: createPromoCode
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                code: {type: string}
                percentOff: {type: integer}
                expiresAt: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  promoId: {type: string}
  /rpc/addressToCoords:
    get:
      operationId: addressToCoordinates
      parameters:
      - name: address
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
                  lat: {type: number}
                  lng: {type: number}
  /rpc/restaurantsNearby:
    get:
      operationId: findRestaurantsNearby
      parameters:
      - name: lat
        in: query
        schema: {type: number}
      - name: lng
        in: query
        schema: {type: number}
      - name: radius
        in: query
        schema: {type: integer}
      - name: cuisine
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
                  restaurants:
                    type: array
                    items: {}
  /rpc/fireKitchen:
    post:
      operationId: timeCookingToRiderArrival
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                orderId: {type: string}
                riderEta: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  startCookingAt: {type: string}
  /rpc/pushToPhone:
    post:
      operationId: sendPushToPhone
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                deviceToken: {type: string}
                title: {type: string}
                body: {type: string}
      responses:
        '200': {description: OK}
  /rpc/cyclingRoute:
    post:
      operationId: getCyclingRoute
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                origin: {type: string}
                destination: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  polyline: {type: string}
                  seconds: {type: integer}
                  meters: {type: integer}
  /rpc/placeOrder:
    post:
      operationId: placeOrder
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                restaurantId: {type: string}
                items:
                  type: array
                  items: {}
                dropoffAddress: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  orderId: {type: string}
                  total: {type: number}
