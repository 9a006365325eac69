<!-- From the cart to an order. It ends with "give up" or "back to cart" if there is none. -->
<Model name="checkout" source="Who">
  <State name="Who">
    <Arc event="sign in" to="Delivery" model="login" weight="3">
      <Return event="give up" to="Who"/>
    </Arc>
    <Arc event="go on as guest" to="Delivery" model="address" weight="2"/>
    <Arc event="back to cart" to="Exit" weight="0.5"/>
  </State>
  <State name="Delivery">
    <Arc event="standard delivery" to="Summary" weight="8"/>
    <Arc event="express delivery" to="Summary" weight="2"/>
    <Arc event="collect from store" to="Store"/>
    <Arc event="back to cart" to="Exit"><Profile name="buyer" weight="0.2"/></Arc>
  </State>
  <State name="Store">
    <Arc event="pick store" to="Summary" probability="0.9"/>
    <Arc event="go back" to="Delivery"/>
  </State>
  <State name="Summary">
    <Arc event="pay" to="Exit" model="payment" probability="0.9" loss="50" requirements="PAY-1"/>
    <Arc event="go back" to="Delivery"/>
    <Arc event="back to cart" to="Exit"/>
  </State>
</Model>
